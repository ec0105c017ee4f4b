#include <objc/runtime.h>

OBJC_ROOT_CLASS
@interface Root @end
@implementation Root
+ (int)status { return self != objc_getClass("Root"); }
@end

int main(void) { return [Root status]; }
