#define ROOT_INTERFACE_ONLY
#include "shapes.h"

@implementation Square
- (int)area { return 10 + [super area]; }
+ (int)sides { return 4 + [super sides]; }
@end

@implementation Square (Doubling)
- (int)doubled { return 2 * [self area] + [super area]; }
+ (Protocol *)measuredProtocol { return [super sides] ? @protocol(Measured) : nil; }
@end

@protocol Added @end
@interface Shape (Renamed) <Added> @end
@implementation Shape (Renamed)
#ifdef __clang__
#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
#endif
- (const char *)name { return "renamed"; }
@end
