/* An atomic property of a C++ class is copied by its own operators, never while half written, and
 * an operator that throws leaves the property usable. */
// test-needs: gnustep-1|gnustep-2|apple
// test-arc: both
#include "root.h"
#include "run-threads.h"

struct Pair {
	volatile long first, second;
	Pair(long n = 0) : first(n), second(n) {}
	Pair(const Pair &other) : first(other.first), second(other.second) {}
	Pair &operator=(const Pair &other)
	{
		if (other.first < 0) throw 1;
		first = other.first;
		if (first % 64 == 0) sched_yield();
		second = other.second;
		return *this;
	}
};

@interface Holder : Root
@property (atomic) Pair pair;
@end
@implementation Holder @end

static Holder *holder;

static void *body(void *)
{
	for (long i = 1; i <= 5000; i++) {
		holder.pair = Pair(i);
		Pair seen = holder.pair;
		CHECK_EQ(seen.first, seen.second);
	}
	return nullptr;
}

int main()
{
	holder = [Holder new];
	int caught = 0;
	try { holder.pair = Pair(-1); } catch (int) { caught++; }
	CHECK_EQ(caught, 1);
	run_threads(3, body);
	CHECK_EQ(holder.pair.first, 5000);
	return 0;
}
