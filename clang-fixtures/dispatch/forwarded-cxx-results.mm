/* A C++ class with a destructor returns through a pointer, however small its encoding is. */
// test-needs: clang
// test-case: usual
// test-case: lookup-then-call
// test-needs: gnustep-1|gnustep-2
// test-flags: -fobjc-legacy-dispatch
#include "root.h"

template <typename Value> struct Owner {
	Value value;
	~Owner() { value = 0; }
};

@interface Root (Results)
- (Owner<long>)word:(long)n;
- (Owner<long double>)extended:(long)n;
@end

@interface Target : Root @end
@implementation Target
- (Owner<long>)word:(long)n { CHECK_EQ(alive, ALIVE); return Owner<long>{ n }; }
- (Owner<long double>)extended:(long)n { CHECK_EQ(alive, ALIVE); return Owner<long double>{ n * 1.0L }; }
@end

static id target;

@interface Relay : Root @end
@implementation Relay
- (id)forwardingTargetForSelector:(SEL) UNUSED selector { CHECK_EQ(alive, ALIVE); return target; }
@end

@interface BelowRelay : Relay @end
@implementation BelowRelay
- (Owner<long>)word:(long)n { return [super word:n]; }
- (Owner<long double>)extended:(long)n { return [super extended:n]; }
@end

int main()
{
	target = [Target new];
	Root *receivers[] = { [Relay new], [BelowRelay new] };
	for (int i = 0; i < 20; i++) {
		CHECK_EQ([receivers[i % 2] word:i].value, i);
		CHECK_EQ([receivers[i % 2] extended:i].value, i);
	}
	return 0;
}
