/* A direct class method, which is called without a send, still comes after +initialize. */
// test-needs: apple|gnustep-2.2
// test-arc: both
#include "root.h"
#include "trace.h"

@interface Direct : Root
+ (void)classMethod __attribute__((objc_direct));
- (int)twice:(int)n __attribute__((objc_direct));
@end
@implementation Direct
+ (id)self { return self; }
+ (void)initialize { note(class_getName(self)); }
+ (void)classMethod { note("called"); }
- (int)twice:(int)n { return 2 * n; }
@end
@interface Heir : Direct @end
@implementation Heir @end

int main(void)
{
	[Direct classMethod];
	[Direct classMethod];
	[Heir classMethod];
	CHECK_TRACE("Direct called called Heir called");
	KEPT Direct *object = [Heir new];
	CHECK_EQ([object twice:4], 8);
	RELEASE(object);
	CHECK_EQ([object twice:4], 0);
	return 0;
}
