/* Built once for each NUMBER. */
#include "stress.h"

#define PASTE(prefix, number) prefix##number
#define NUMBERED(prefix, number) PASTE(prefix, number)

@interface NUMBERED(PlugIn, NUMBER) : SelfCounted @end
@implementation NUMBERED(PlugIn, NUMBER)
+ (void)load { [[self new] release]; }
- (long)plugIn { return -NUMBER; }
@end

@interface Tracked (NUMBERED(Category, NUMBER)) @end
@implementation Tracked (NUMBERED(Category, NUMBER))
- (long)plugIn { return NUMBER; }
@end
