/* Each kind of owning reference closes a cycle, and its weak or unretained twin does not. */
// test-env: OBJC_DIAGNOSTICS=leaks,quiet
// test-case: mended
// test-case: planted
// test-env: OBJC_DIAGNOSTICS=live,error-exitcode=7
// test-exit: 7
// test-stderr: retain cycle: Parent._child -> Child._callback -> block -> Parent
// test-stderr: 3 like this; 3 that nothing else owns
// test-stderr(!checked): plant_callback (program+0x
// test-stderr(checked): cycles.arc.m:
// test-stderr: retain cycle: Parent._child -> Child._parent -> Parent
// test-stderr: 1 like this; 0 that nothing else owns
// test-stderr: retain cycle: Child._callback -> block -> __block variable -> Child
// test-stderr: retain cycle: block -> __block variable -> block
// test-stderr: retain cycle: Child._callback -> block -> block -> Child
// test-stderr: retain cycle: Parent.(association) -> Child._parent -> Parent
// test-stderr: retain cycle: Custom._callback -> block -> Custom
// test-stderr: retain cycle: Child._parent -> Child
// test-stderr: 5 Parent (
// test-stderr: 10 retain cycles among 25 live objects
#include "root.h"
#include <objc/diagnostics.h>

typedef void (^Callback)(void);

@protocol Copying
- (id)copy;
@end

@interface Child : Root
@property(nonatomic, copy) Callback callback;
@property(nonatomic, strong) id parent;
@property(nonatomic, weak) id weakParent;
@property(nonatomic, unsafe_unretained) id unretainedParent;
@end
@implementation Child
@end

@interface Parent : Root
@property(nonatomic, strong) Child *child;
@end
@implementation Parent
@end

/* Gets its own -retain at run time. */
@interface Custom : Child
@end
@implementation Custom
@end

static int is_planted;
static Parent *kept;
static volatile const void *seen;

#define USE(object) (seen = ADDRESS(object))

static Parent *family(void)
{
	Parent *parent = [Parent new];
	parent.child = [Child new];
	return parent;
}

NOINLINE static void plant_callback(void)
{
	Parent *parent = [Parent new];
	parent.child = [Child new];
	__weak id weak = parent;
	__unsafe_unretained id unretained = parent;
	void *address = ADDRESS(parent);
	Root *bystander = is_planted ? nil : [Root new];
	if (is_planted) parent.child.callback = ^{ USE(parent); };
	else parent.child.callback = ^{ USE(weak), USE(unretained), USE(bystander), seen = address; };
}

static void plant_ivar(void)
{
	kept = family();
	if (is_planted) kept.child.parent = kept;
	else kept.child.weakParent = kept.child.unretainedParent = kept;
}

static void plant_variable(void)
{
	KEPT Child *child = [Child new];
	if (is_planted) {
		__block id strong = nil;
		child.callback = ^{ strong = nil; };
		strong = child;
	} else {
		__block __weak id weak = child;
		__block __unsafe_unretained id unretained = child;
		__block void *address = ADDRESS(child);
		child.callback = ^{ weak = unretained = nil, address = NULL; };
		CHECK_EQ(objc_diagnostics_count_cycles(), 0);
	}
}

static void plant_recursion(void)
{
	__block Callback strong;
	__block __weak Callback weak;
	KEPT Callback block = [(id)^{ USE(strong), USE(weak); } copy];
	if (is_planted) strong = block;
	else weak = block;
}

static void plant_nested_blocks(void)
{
	KEPT Child *child = [Child new];
	KEPT Callback inner = [(id)^{ USE(child); } copy];
	__unsafe_unretained Callback unretained = inner;
	if (is_planted) {
		child.callback = ^{ inner(); };
	} else {
		child.callback = ^{ USE(unretained), USE(kept); };
		CHECK_EQ(objc_diagnostics_count_cycles(), 0);
	}
}

static void plant_association(void)
{
	KEPT Parent *parent = [Parent new];
	KEPT Child *child = [Child new];
	child.parent = parent;
	objc_setAssociatedObject(parent, &kept, child, is_planted ? OBJC_ASSOCIATION_RETAIN : OBJC_ASSOCIATION_ASSIGN);
	if (!is_planted) CHECK_EQ(objc_diagnostics_count_cycles(), 0);
}

static void plant_custom_counting(void)
{
	class_addMethod([Custom class], sel_registerName("retain"), (IMP)(void *)objc_retain_fast_np, "@@:");
	class_addMethod([Custom class], sel_registerName("release"), (IMP)(void *)objc_release_fast_np, "v@:");
	Custom *custom = [Custom new];
	id captured = is_planted ? custom : nil;
	custom.callback = ^{ USE(captured); };
}

static void plant_itself(void)
{
	Child *child = [Child new];
	if (is_planted) child.parent = child;
}

int main(int count UNUSED, char **arguments)
{
	is_planted = !strcmp(arguments[1], "planted");
	void (*plants[])(void) = {
		plant_callback, plant_callback, plant_callback, plant_ivar, plant_variable, plant_recursion,
		plant_nested_blocks, plant_association, plant_custom_counting, plant_itself,
	};
	for (int i = 0; i < 10; i++) {
		@autoreleasepool { plants[i](); }
		CHECK_EQ(objc_diagnostics_count_cycles(), is_planted ? i + 1 : 0);
	}
	CHECK_EQ(objc_diagnostics_count_live("Parent"), is_planted ? 5 : 1);
	CHECK_EQ(objc_diagnostics_count_live(NULL), is_planted ? 25 : 2);
	return 0;
}
