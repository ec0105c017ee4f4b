/* With no hooks set, a message that a class lacks goes to its resolver, then to the object that
 * -forwardingTargetForSelector: names, with its arguments, and then to -doesNotRecognizeSelector:. */
// test-arc: both
#include "results.h"
#include "root.h"
#include "trace.h"

@interface Target : Root @end
@implementation Target
- (double)sum:(int)a :(double)b :(long)c { return alive == ALIVE ? a + b + c : 0; }
- (Big)big:(long)n { return (Big){ { alive, 0, 0, 0, 0, n } }; }
- (long double)extended { return 2.5; }
@end

@interface Root (Missing)
- (void)unknown;
@end

static Target *target;

@interface Relay : Root @end
@implementation Relay
+ (BOOL)resolveInstanceMethod:(SEL) UNUSED selector { note("resolve"); return NO; }
+ (id)forwardingTargetForSelector:(SEL) UNUSED selector { return target; }
- (id)forwardingTargetForSelector:(SEL)selector
{
	note("target");
	return class_respondsToSelector([Target class], selector) ? target : nil;
}
- (void)doesNotRecognizeSelector:(SEL)selector { note(sel_getName(selector)); @throw self; }
@end

int main(void)
{
	target = [Target new];
	KEPT id relay = [Relay new];
	for (int i = 0; i < 3; i++) POOL {
		CHECK_EQ([relay sum:i :20.0 :300], 320 + i);
		CHECK_TRACE("resolve target");
		Big big = [relay big:i];
		EXPECT(big.part[0] == ALIVE && big.part[5] == i);
		EXPECT([relay extended] == 2.5);
		CHECK_EQ([(id)[Relay class] sum:i :20.0 :300], 320 + i);
		*trace = 0;

		@try { [relay unknown]; } @catch (Relay *thrown) { note(thrown == relay ? "caught" : "other"); }
		CHECK_TRACE("resolve target unknown caught");
	}
	return 0;
}
