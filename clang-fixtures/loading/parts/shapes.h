#include "root.h"

@protocol Named
- (const char *)name;
@end
@protocol Measured <Named>
- (int)area;
+ (int)sides;
@end

@interface Shape : Root <Named>
- (int)area;
+ (int)sides;
@end

@interface Square : Shape <Measured> @end

@interface Square (Doubling)
- (int)doubled;
+ (Protocol *)measuredProtocol;
@end
