/* A plug-in for a program on GCC's runtime, which keeps a class's version where this one keeps its cache. */
#include "check.h"
#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Versioned { Class isa; }
@end

@implementation Versioned
- (int)answer { return 42; }
@end

int answer(void)
{
	Class class = objc_getClass("Versioned");
	class_setVersion(class, 4096);
	Versioned *object = class_createInstance(class, 0);
	return [object answer];
}
