/* Synthesized accessors assign, retain and copy as declared, atomically or not. */
// test-arc: both
#include "results.h"
#include "root.h"

@interface Value : Root { @public int generation; } @end
@implementation Value
- (id)copyWithZone:(void *) UNUSED zone
{
	Value *copy = [Value new];
	copy->generation = generation + 1;
	return copy;
}
- (id)copy { return [self copyWithZone:NULL]; }
@end

@interface Holder : Root { Value *kept, *keptLoosely, *copied, *copiedLoosely; Big big; int number; }
@property (retain) Value *kept;
@property (nonatomic, retain) Value *keptLoosely;
@property (copy) Value *copied;
@property (nonatomic, copy) Value *copiedLoosely;
@property Big big;
@property int number;
@end
@implementation Holder
@synthesize kept, keptLoosely, copied, copiedLoosely, big, number;
@end

static void set_all(Holder *holder, Value *value)
{
	holder.kept = value;
	holder.keptLoosely = value;
	holder.copied = value;
	holder.copiedLoosely = value;
}

int main(void)
{
	KEPT Holder *holder = [Holder new];
	POOL { set_all(holder, AUTORELEASED([Value new])); }
	CHECK_EQ(live, 4);
	POOL {
		EXPECT(holder.kept == holder.keptLoosely && holder.copied != holder.copiedLoosely);
		set_all(holder, holder.copied);
		CHECK_EQ(holder.kept->generation, 1);
		CHECK_EQ(holder.copied->generation + holder.copiedLoosely->generation, 4);
	}
	CHECK_EQ(live, 4);
	set_all(holder, nil);
	CHECK_EQ(live, 1);

	Big big = { { 1, 2, 3, 4, 5, 6 } };
	holder.big = big;
	holder.number = 7;
	Big got = holder.big;
	EXPECT(!memcmp(&got, &big, sizeof big) && holder.number == 7);
	return 0;
}
