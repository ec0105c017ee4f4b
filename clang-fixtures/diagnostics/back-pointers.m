/* In manual code, a pointer back to an owner makes a cycle only if it was retained. */
// test-matrix: few
// test-skip(checked): a checker's malloc cannot be walked
// test-env: OBJC_DIAGNOSTICS=leaks,quiet
// test-stderr: retain cycle: Parent.child (inferred) -> Child.parent (inferred) -> Parent
#include "root.h"
#include <objc/diagnostics.h>

@interface Child : Root { @public id parent; }
@end
@implementation Child
@end

@interface Parent : Root { @public Child *child; struct { void *context; } *handle; }
@end
@implementation Parent
@end

@interface List : Root { @public id *elements; }
@end
@implementation List
@end

static List *volatile list;
static id volatile selection;

static Parent *new_parent(void)
{
	Parent *parent = [Parent new];
	parent->child = [Child new];
	return parent->child->parent = parent;
}

NOINLINE static void keep_in_list(void)
{
	list = [List new];
	list->elements = calloc(3, sizeof(id));
	for (int i = 0; i < 3; i++) [list->elements[i] = [new_parent() retain] release];
	/* This child is nearer to a root than its parent is. */
	selection = [((Parent *)list->elements[0])->child retain];
}

NOINLINE static void forget_to_release(void)
{
	new_parent();
	Parent *wrapper = [Parent new];
	wrapper->handle = malloc(sizeof *wrapper->handle);
	wrapper->handle->context = wrapper;
	[[wrapper retain] release];
}

NOINLINE static void retain_by_hand(void)
{
	Parent *parent = new_parent();
	[parent->child->parent retain];
	[parent release];
}

int main(void)
{
	keep_in_list();
	forget_to_release();
	CHECK_EQ(objc_diagnostics_count_cycles(), 0);
	retain_by_hand();
	CHECK_EQ(objc_diagnostics_count_cycles(), 1);
	return 0;
}
