/* Leaks an object that owns itself, of a class whose name is hard to quote. */
#include <objc/runtime.h>

int main(void)
{
	Class cls = objc_allocateClassPair(Nil, "Odd \"name\"\\N\n&lt;", 0);
	objc_registerClassPair(cls);
	id object = class_createInstance(cls, 0);
	objc_setAssociatedObject(object, cls, object, OBJC_ASSOCIATION_RETAIN);
	return 0;
}
