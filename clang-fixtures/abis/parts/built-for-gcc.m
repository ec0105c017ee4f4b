#include <objc/runtime.h>

__attribute__((objc_root_class)) @interface Prebuilt { Class isa; } @end
@implementation Prebuilt
+ (Class)find:(const char *)name { return objc_lookUpClass(name); }
@end
