/* A Foundation whose NSAutoreleasePool keeps its own lists is given the pools and the objects. */
#include "root.h"
#include "trace.h"

static id added;

@interface NSAutoreleasePool : Root @end
@implementation NSAutoreleasePool
+ (id)new { note("new"); return [super new]; }
+ (void)addObject:(id)object { note("add"); added = object; }
- (void)release { note("release"); objc_release(added); [super release]; }
@end

int main(void)
{
	void *pool = objc_autoreleasePoolPush();
	id object = objc_autorelease([Root new]);
	EXPECT(added == object);
	objc_autoreleasePoolPop(pool);
	CHECK_TRACE("new add release");
	CHECK_EQ(live, 0);
	return 0;
}
