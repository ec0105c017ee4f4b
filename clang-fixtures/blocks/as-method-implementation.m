/* imp_implementationWithBlock copies the block and calls it with the receiver and the
 * method's arguments, also for struct returns. imp_getBlock gives the copy back and
 * imp_removeBlock releases it. 100,000 can exist at once, and be made again.
 * Authority: Apple's documentation of these three functions. */
// test-needs: blocks
#include "root.h"

enum { N = 100000 };
typedef struct { long part[4]; } Big;
static IMP imps[N];

@interface Root (Added)
- (Big)big:(long)a :(long)b;
- (double)mix:(int)a :(double)b :(long)c :(long)d :(long)e :(long)f;
@end

int main(void)
{
	Root *o = [Root new];
	long bias = 100;
	class_addMethod([Root class], @selector(big::), imp_implementationWithBlock(
		^(id me, long a, long b) { return (Big){{ (long)me, a, b, bias }}; }), "{?=[4q]}32@0:8q16q24");
	class_addMethod([Root class], @selector(mix::::::), imp_implementationWithBlock(
		^(id me UNUSED, int a, double b, long c, long d, long e, long f) { return a * b + c * d + e * f + bias; }),
		"d60@0:8i16d20q28q36q44q52");
	Big big = [o big:1 :2];
	CHECK_EQ(big.part[0], o);
	CHECK_EQ(big.part[1] * 1000 + big.part[2] + big.part[3], 1102);
	CHECK_EQ([o mix:2 :1.5 :3 :4 :5 :6], 145);

	for (int pass = 0; pass < 2; pass++) {
		Root *witness = [Root new];
		for (long i = 0; i < N; i++)
			imps[i] = i % 2 ? imp_implementationWithBlock(^(id me UNUSED, long x) { return i + x + witness->alive; })
				: imp_implementationWithBlock(^(id me UNUSED, long x) { return (Big){{ i, x, witness->alive }}; });
		[witness release];
		for (long i = 0; i < N; i += 2) {
			big = ((Big (*)(id, SEL, long))(void *)imps[i])(o, @selector(init), 7);
			CHECK_EQ(big.part[0] + big.part[1] + big.part[2], i + 7 + ALIVE);
			CHECK_EQ(((long (*)(id, SEL, long))(void *)imps[i + 1])(o, @selector(init), 7), i + 8 + ALIVE);
		}
		CHECK_EQ(((long (^)(id, long))imp_getBlock(imps[1]))(o, 0), 1 + ALIVE);
		for (long i = 0; i < N; i++) CHECK(imp_removeBlock(imps[i]), "NO for number %ld", i);
		CHECK(live == 1, "%ld objects: a removed block was not released", live);
	}
	return 0;
}
