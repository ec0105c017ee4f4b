#include "root.h"

#include <objc/objc-arc.h>

@implementation Root
- (void)_ARCCompliantRetainRelease {}
+ (void)_TrivialAllocInit {}
+ (instancetype)alloc { return class_createInstance(self, 0); }
- (instancetype)init { return self; }
- (id)retain { return objc_retain(self); }
- (void)release { objc_release(self); }
- (id)autorelease { return objc_autorelease(self); }
- (void)dealloc { object_dispose(self); }
- (long)ping { return 1; }
+ (long)ping { return 1; }
@end
