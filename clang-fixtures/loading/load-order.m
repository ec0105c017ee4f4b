/* +load runs once before main, a superclass's before its subclass's and a class's before its
 * category's, whatever their order in the image. It is not inherited and does not set off
 * +initialize, and every class of the file can be used from it. */
// test-arc: both
#include "root.h"
#include "trace.h"

@interface Top : Root @end
@interface Silent : Top @end
@interface Bottom : Silent @end
@interface Helper : Root
+ (const char *)word;
@end

@interface Bottom (Extra) @end
@implementation Bottom (Extra)
+ (void)load { note("category"); }
@end

@implementation Bottom
+ (void)load { EXPECT(self == objc_lookUpClass("Bottom")); note("Bottom"); }
@end
@implementation Silent @end
@implementation Top
+ (void)load { note([Helper word]); }
+ (void)initialize { note("initialize"); }
@end
@implementation Helper
+ (const char *)word { return "Top"; }
@end

int main(void)
{
	CHECK_TRACE("Top Bottom category");
	[Top class];
	CHECK_TRACE("initialize");
	return 0;
}
