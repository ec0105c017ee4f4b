/* A child can use every part of the runtime that the parent's other threads were in at the fork. */
// test-needs: blocks
// test-matrix: few
#include "results.h"
#include "root.h"
#include "run-threads.h"
#include <sys/wait.h>

@interface Holder : Root { id object; Big big; }
@property (retain) id object;
@property Big big;
@end
@implementation Holder
@synthesize object, big;
- (int)left { return 1; }
- (int)right { return 1; }
@end

static Holder *holder;
static int done;

static void use_properties(void)
{
	POOL { holder.object = [[Root new] autorelease]; EXPECT(holder.object); }
	holder.big = holder.big;
}

static void use_side_tables(void)
{
	static char key;
	id object = [Root new], weak;
	objc_initWeak(&weak, holder);
	@synchronized (object) { objc_setAssociatedObject(holder, &key, object, OBJC_ASSOCIATION_RETAIN); }
	objc_destroyWeak(&weak);
	[object release];
}

static void edit_classes(void)
{
	method_exchangeImplementations(class_getInstanceMethod([Holder class], @selector(left)),
		class_getInstanceMethod([Holder class], @selector(right)));
	CHECK_EQ([holder left], 1);
	char name[32];
	snprintf(name, sizeof name, "Brief%d", (int)getpid());
	Class cls = objc_allocateClassPair([Holder class], name, 0);
	objc_registerClassPair(cls);
	[[cls new] release];
	objc_disposeClassPair(cls);
}

static void use_block_methods(void)
{
	EXPECT(imp_removeBlock(imp_implementationWithBlock(^(id self) { return self; })));
}

static void (*const activities[])(void) = { use_properties, use_side_tables, edit_classes, use_block_methods };
enum { ACTIVITIES = sizeof activities / sizeof *activities };

static void use_everything(void)
{
	for (int i = 0; i < ACTIVITIES; i++) activities[i]();
}

static void *body(void *argument)
{
	long index = (long)argument;
	if (index < ACTIVITIES) {
		while (!__atomic_load_n(&done, __ATOMIC_RELAXED)) activities[index]();
		return NULL;
	}
	for (int i = 0; i < 60; i++) {
		pid_t child = fork();
		if (!child) { use_everything(); _exit(0); }
		int status;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
	}
	__atomic_store_n(&done, 1, __ATOMIC_RELAXED);
	return NULL;
}

int main(void)
{
	holder = [Holder new];
	use_everything();
	run_threads(ACTIVITIES + 1, body);
	return 0;
}
