/* A block-typed copy property moves its block to the heap, with no library that gives blocks methods. */
// test-needs: blocks
// test-arc: both
#include "root.h"

typedef long (^Reader)(void);

@interface Holder : Root { Reader guarded, loose; }
@property (copy) Reader guarded;
@property (nonatomic, copy) Reader loose;
@end
@implementation Holder
@synthesize guarded, loose;
@end

NOINLINE static void fill(Holder *holder, long n)
{
	Root *captured = AUTORELEASED([Root new]);
	holder.guarded = ^{ return captured->alive + n; };
	holder.loose = ^{ return captured->alive - n; };
}

int main(void)
{
	KEPT Holder *first = [Holder new], *second = [Holder new];
	POOL { fill(first, 1); fill(second, 2); }
	CHECK_EQ(live, 4);
	POOL {
		CHECK_EQ(first.guarded() - first.loose(), 2);
		first.guarded = second.guarded;
		first.loose = second.loose;
		CHECK_EQ(first.guarded() - first.loose(), 4);
	}
	CHECK_EQ(live, 3);
	first.guarded = first.loose = second.guarded = second.loose = NULL;
	CHECK_EQ(live, 2);
	return 0;
}
