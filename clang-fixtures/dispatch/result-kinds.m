/* Every kind of result comes back from a first send, a cached send and a send to super, through
 * each way that a compiler has of making them. */
// test-arc: both
// test-case: usual
// test-case: lookup-then-call
// test-needs: gnustep-1|gnustep-2
// test-flags: -fobjc-legacy-dispatch
// test-case: messenger
// test-needs: gnustep-1|gnustep-2|objfw|apple
// test-flags: -fno-objc-legacy-dispatch
#include "results.h"
#include "root.h"

#define EACH_KIND(F) \
	F(char, byte, n, got) \
	F(float, single, n, got) \
	F(double, real, n, got) \
	F(long double, extended, n, got) \
	F(_Complex double, complex, __builtin_complex(1.0, (double)n), __imag__ got) \
	F(_Complex long double, wideComplex, __builtin_complex(1.0L, (long double)n), __imag__ got) \
	F(Words, words, ((Words){ 1, n }), got.a * got.b) \
	F(Point, point, ((Point){ 1, n }), got.x * got.y) \
	F(Mixed, mixed, ((Mixed){ 1, n }), got.whole * got.part) \
	F(Floats, floats, ((Floats){ { 1, 0, 0, n } }), got.part[0] * got.part[3]) \
	F(Big, big, ((Big){ { 1, 0, 0, 0, 0, n } }), got.part[0] * got.part[5])

#define DECLARE(Type, name, make, read) - (Type)name:(int)n; + (Type)name:(int)n;
#define ANSWER(Type, name, make, read) \
	- (Type)name:(int)n { CHECK_EQ(alive, ALIVE); return make; } \
	+ (Type)name:(int)n { n += 50; return make; }
#define PASS_UP(Type, name, make, read) \
	- (Type)name:(int)n { return [super name:n + 10]; } \
	+ (Type)name:(int)n { return [super name:n + 10]; }
#define SEND(Type, name, make, read) { \
	Type got = [base name:i]; CHECK_EQ(read, i); \
	got = [derived name:i]; CHECK_EQ(read, i + 10); \
	got = [Derived name:i]; CHECK_EQ(read, i + 60); }

@interface Base : Root
EACH_KIND(DECLARE)
@end
@implementation Base
EACH_KIND(ANSWER)
@end
@interface Derived : Base @end
@implementation Derived
EACH_KIND(PASS_UP)
@end

int main(void)
{
	KEPT Base *base = [Base new], *derived = [Derived new];
	/* More rounds than the x87 stack has slots, so that a leak there shows. */
	for (int i = 1; i <= 10; i++) { EACH_KIND(SEND) }
	return 0;
}
