#include <objc/objc.h>

__attribute__((objc_root_class)) @interface Twin { Class isa; } @end
@implementation Twin
+ (int)number { return NUMBER; }
@end
