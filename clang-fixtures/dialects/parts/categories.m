/* Several source files, one for each PART, which are linked in that order. Middle has categories before
 * its own file, in it, and after it. Each method tells which of the files that define it has won. */
#define BASE_INTERFACE_ONLY
#include "base.h"

void loaded(const char *name);

@interface Top : Base @end
@interface Middle : Top @end

#if PART == 1
@implementation Middle (First)
+ (void)load { loaded("first"); }
+ (int)early { return 1; }
+ (int)all { return 1; }
@end
#elif PART == 2
@implementation Middle (Second)
+ (void)load { loaded("second"); }
+ (int)early { return 2; }
+ (int)earlyAndOwn { return 2; }
@end
#elif PART == 3
@interface Bottom : Middle @end
@implementation Bottom
+ (void)load { loaded("subclass"); }
@end
@implementation Middle
+ (void)load { loaded("class"); }
@end
@implementation Middle (Own)
+ (void)load { loaded("own"); }
+ (int)earlyAndOwn { return 3; }
@end
#elif PART == 4
@implementation Middle (Later)
+ (void)load { loaded("later"); }
+ (int)all { return 4; }
@end
#else
@implementation Top @end
#endif
