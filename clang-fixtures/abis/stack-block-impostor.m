/* When a library ahead of the runtime defines its own 8-byte _NSConcreteStackBlock, the runtime
 * neither writes to it nor takes it for a class, and still copies blocks. */
// test-library: foundation parts/impostor.c
#include "root.h"
#include <objc/blocks_runtime.h>

int impostor_is_untouched(void);

static long seven(id self UNUSED, SEL _cmd UNUSED) { return 7; }

int main(void)
{
	EXPECT(impostor_is_untouched());
	Class stand_in = objc_lookUpClass("_NSConcreteStackBlock");
	CHECK_STR(class_getName(class_getSuperclass(stand_in)), "_NSBlock");
	class_addMethod(objc_lookUpClass("_NSBlock"), @selector(seven), (IMP)(void *)seven, "q16@0:8");
	EXPECT(class_respondsToSelector(stand_in, @selector(seven)));

#ifdef __BLOCKS__
	Root *object = [Root new];
	long (^copy)(void) = objc_retainBlock(^{ return object->alive; });
	[object release];
	CHECK_EQ(copy(), ALIVE);
	objc_release(copy);
	CHECK_EQ(live, 0);
#endif
	EXPECT(impostor_is_untouched());
	return 0;
}
