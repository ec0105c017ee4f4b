/* Makes the mistake that its argument names, or with "none" ends with much still reachable. */
#include "root.h"
#include "run-threads.h"
#include <Block.h>

@interface Node : Root { @public id next, weak; long visits; }
- (void)visit;
@end
@implementation Node
- (void)visit { visits++; }
@end

static Node *volatile kept;
static long (^volatile kept_block)(void);

static void keep_much(void)
{
	kept = [Node new];
	kept->next = [Node new];
	for (char *key = NULL; key < (char *)40; key++)
		objc_setAssociatedObject(kept, key, AUTORELEASED([Node new]), OBJC_ASSOCIATION_RETAIN);
	objc_storeWeak(&kept->weak, kept->next);
	__block long captured = 0;
	kept_block = Block_copy(^{ return captured++; });
	objc_registerClassPair(objc_allocateClassPair([Node class], "Made", 0));
}

/* Neither the pool that it was in nor the tables that mention it may pass for its owners. */
static NOINLINE void leak(void)
{
	Node *node = [AUTORELEASED([Node new]) retain];
	objc_storeWeak(&node->weak, node);
	objc_setAssociatedObject(node, "key", [Node class], OBJC_ASSOCIATION_ASSIGN);
}

static void *visit_often(void *unused UNUSED)
{
	for (int count = 0; count < 1000; count++) {
		[kept visit];
		sched_yield();
	}
	return NULL;
}

/* Stale pointers in dead frames would hide a leak. */
__attribute__((no_sanitize("address")))
static NOINLINE void erase_stack(void)
{
	volatile char area[16 * 1024];
	for (size_t index = 0; index < sizeof area; index++) area[index] = 0;
}

int main(int argc UNUSED, char **argv)
{
	POOL { keep_much(); }
	if (!strcmp(argv[1], "leak")) POOL { leak(); }
	if (!strcmp(argv[1], "race")) run_threads(2, visit_often);
	if (!strcmp(argv[1], "overflow")) *(volatile char *)object_getIndexedIvars(kept) = 1;
	if (!strcmp(argv[1], "use-after-free")) {
		Node *node = [Node new];
		[node release];
		kept->weak = [Node new];
		[node visit];
	}
	erase_stack();
	return 0;
}
