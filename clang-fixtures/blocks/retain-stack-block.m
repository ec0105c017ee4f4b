/* objc_retain returns its argument, on which clang relies, so it leaves a stack block where it is even
 * if a Foundation has given blocks a -retain that copies. objc_retainBlock always copies. */
// test-needs: blocks
#include "root.h"
#include <Block.h>

typedef long (^Reader)(void);

static id copying_retain(id self, SEL _cmd UNUSED) { return _Block_copy(self); }

int main(void)
{
	Root *object = [Root new];
	Reader on_stack = ^{ return object->alive; };
	CHECK_EQ(objc_retain(on_stack), on_stack);
	objc_release(on_stack);
	CHECK_EQ(object_getRetainCount_np(object), 1);

	Reader on_heap = objc_retainBlock(on_stack);
	EXPECT(on_heap != on_stack);
	CHECK_EQ(objc_retain(on_heap), on_heap);
	POOL { objc_autorelease(on_heap); }
	CHECK_EQ(object_getRetainCount_np(object), 2);
	objc_release(on_heap);
	CHECK_EQ(object_getRetainCount_np(object), 1);

	class_addMethod(objc_lookUpClass("_NSBlock"), @selector(retain), (IMP)(void *)copying_retain, "@16@0:8");
	CHECK_EQ(objc_retain(on_stack), on_stack);
	objc_release(on_stack);
	CHECK_EQ(object_getRetainCount_np(object), 1);

	/* An association keeps what -retain gives it. */
	id owner = [Root new];
	objc_setAssociatedObject(owner, &owner, on_stack, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	on_heap = objc_getAssociatedObject(owner, &owner);
	EXPECT(on_heap != on_stack);
	[object release];
	CHECK_EQ(on_heap(), ALIVE);
	[owner release];
	CHECK_EQ(live, 0);
	return 0;
}
