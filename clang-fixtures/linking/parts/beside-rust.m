#include "check.h"
#import <objc/NSObject.h>

int neighbour_round_trip(int value);

/* The exception unwinds the runtime's own frames. */
@interface Refuser : NSObject @end
@implementation Refuser
+ (void)initialize { @throw [NSObject new]; }
@end

int main(void)
{
	CHECK_EQ(neighbour_round_trip(1), 1);
	@autoreleasepool {
		@try {
			[Refuser class];
		} @catch (NSObject *thrown) {
			CHECK_EQ(neighbour_round_trip(2), 2);
			return 0;
		}
	}
	FAIL("nothing was thrown");
}
