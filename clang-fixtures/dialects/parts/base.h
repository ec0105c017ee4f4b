/* A root class that needs only what GCC's runtime has. A second file defines BASE_INTERFACE_ONLY first. */
#include "check.h"
#include <objc/message.h>
#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Base { Class isa; }
+ (id)make;
@end

#ifndef BASE_INTERFACE_ONLY
@implementation Base
/* Leak checkers find each instance here. */
+ (id)make
{
	static id volatile made[32];
	static int count;
	return made[count++] = class_createInstance(self, 0);
}
@end
#endif

#define AS_IMP(function) ((IMP)(void (*)(void))(function))
