/* C++ ivars are constructed at allocation, the superclass's first, and destroyed after -dealloc
 * in the reverse order. A class without any in between changes nothing. */
// test-arc: both
// test-flags(gcc): -fobjc-call-cxx-cdtors
#include "root.h"
#include "trace.h"

struct Inner {
	int value;
	Inner() : value(1) { note("Inner"); }
	~Inner() { note("~Inner"); }
};
struct Outer {
	int value;
	Outer() : value(2) { note("Outer"); }
	~Outer() { note("~Outer"); }
};

@interface Base : Root { @public Inner inner; } @end
@implementation Base @end
@interface Between : Base @end
@implementation Between @end
@interface Derived : Between { @public Outer outer; } @end
@implementation Derived
- (id)init { note("init"); return self; }
- (void)dealloc { note("dealloc"); SUPER_DEALLOC; }
@end

int main()
{
	KEPT Derived *derived = [Derived new];
	CHECK_EQ(derived->inner.value + derived->outer.value, 3);
	RELEASE(derived);
	CHECK_TRACE("Inner Outer init dealloc ~Outer ~Inner");
	KEPT Between *between = [Between new];
	RELEASE(between);
	CHECK_TRACE("Inner ~Inner");
	return 0;
}
