/* A program that was built for libobjc2's answers gets them about the classes of a GCC library too. */
// test-flags: -DOBJC_DIALECT=OBJC_DIALECT_GNUSTEP
// test-library: classes self abi=gcc -DLIBRARY -UOBJC_DIALECT
#ifdef LIBRARY
#include "parts/queries.h"
Protocol *adopted(void) { return @protocol(Stream); }
#else
#include "check.h"
#include <objc/runtime.h>

Protocol *adopted(void);

int main(void)
{
	Class lower = objc_getClass("Lower");
	SEL name = sel_registerName("read");
	EXPECT(class_conformsToProtocol(lower, adopted()));
	EXPECT(method_getName(class_getInstanceMethod(lower, name)) == name);
	EXPECT(protocol_getMethodDescription(adopted(), name, YES, YES).name == name);
	return 0;
}
#endif
