/* Where an encoding misleads about a result, a forwarded message still reaches its target, and a
 * message to nil or a dropped one still returns, however the compiler makes the send. */
// test-flags: -fstack-protector-all
// test-case: usual
// test-case: lookup-then-call
// test-needs: gnustep-1|gnustep-2
// test-flags: -fobjc-legacy-dispatch
#include "root.h"
#include "support/misleading.h"

#define DECLARE(Type, name, member) - (Type)name:(long)n;
#define ANSWER(Type, name, member) \
	- (Type)name:(long)n { Type result; CHECK_EQ(alive, ALIVE); result.member = n; return result; }
#define PASS_UP(Type, name, member) - (Type)name:(long)n { return [super name:n]; }
#define FORWARDED(Type, name, member) CHECK_EQ([receiver name:7].member, 7);
#define UNANSWERED(Type, name, member) { \
	struct { Type result; unsigned char after[64]; } room; \
	memset(room.after, 0xab, sizeof room.after); \
	room.result = [receiver name:7]; \
	__asm__ volatile("" : : "r"(&room) : "memory"); \
	for (size_t i = 0; i < sizeof room.after; i++) CHECK_EQ(room.after[i], 0xab); }

@interface Root (Results)
EACH_MISLEADING(DECLARE)
@end

@interface Target : Root @end
@implementation Target
EACH_MISLEADING(ANSWER)
@end

static id target;
static int dropped;

@interface Relay : Root @end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL) UNUSED selector { CHECK_EQ(alive, ALIVE); return target; }
- (void)doesNotRecognizeSelector:(SEL) UNUSED selector { CHECK_EQ(alive, ALIVE); dropped++; }
@end

@interface BelowRelay : Relay @end
@implementation BelowRelay
EACH_MISLEADING(PASS_UP)
@end

NOINLINE static void check_forwarded(Root *receiver) { EACH_MISLEADING(FORWARDED) }
NOINLINE static void check_unanswered(Root *volatile receiver) { EACH_MISLEADING(UNANSWERED) }

int main(void)
{
	check_unanswered(nil);
	check_unanswered([Relay new]);
	check_unanswered([BelowRelay new]);
	CHECK_EQ(dropped, 12);

	target = [Target new];
	check_forwarded([Relay new]);
	check_forwarded([BelowRelay new]);
	return 0;
}
