/* objc_retain leaves a stack block where it is, unless a Foundation has given blocks a -retain that
 * copies. Then the caller may go on with the result or with the original. objc_retainBlock always copies. */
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
	on_heap = objc_retain(on_stack);
	EXPECT(on_heap != on_stack);
	POOL {
		objc_retain(on_stack);
		objc_retain(on_stack);
		objc_release(on_stack);
		objc_autorelease(on_stack);
	}
	CHECK_EQ(object_getRetainCount_np(on_heap), 1);

	/* A later block at the same address has a copy of its own. */
	long (^kept[3])(void);
	for (long i = 0; i < 3; i++) kept[i] = objc_retain(^{ return i; });
	for (long i = 0; i < 3; i++) {
		CHECK_EQ(kept[i](), i);
		objc_release(kept[i]);
	}

	[object release];
	CHECK_EQ(on_heap(), ALIVE);
	objc_release(on_heap);
	CHECK_EQ(live, 0);
	return 0;
}
