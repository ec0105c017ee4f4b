// A root class that leaves counting and allocation to the runtime, as Foundation's NSObject does.
// It needs only libobjc, so one binary runs on any library named libobjc.so.4.6.
#pragma once

#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Root { Class isa; }
+ (instancetype)alloc;
- (instancetype)init;
- (void)dealloc;
- (long)ping;
+ (long)ping;
@end
