/* Implementations may be exchanged while other threads send: every send runs one of
 * the two. Exchanges are atomic, so racing ones never lose an implementation.
 * Authority: Apple's documentation of method_exchangeImplementations. */
// test-needs: clang
// test-matrix: few
#include "root.h"
#include "run-threads.h"

@interface Base : Root @end
@implementation Base
- (long)left { return 1; }
- (long)right { return 2; }
@end
@interface Derived : Base @end
@implementation Derived @end

static Derived *object;
static _Atomic int ready, exchangers = 2;

static void *body(void *arg)
{
	ready++;
	while (ready < 3) sched_yield();
	if ((long)arg < 2) {
		Method a = class_getInstanceMethod([Base class], @selector(left));
		Method b = class_getInstanceMethod([Base class], @selector(right));
		for (int i = 0; i < 500000; i++) method_exchangeImplementations(a, b);
		exchangers--;
		return NULL;
	}
	while (exchangers) {
		long got = [object left];
		CHECK(got == 1 || got == 2, "%ld", got);
	}
	return NULL;
}

int main(void)
{
	object = [Derived new];
	run_threads(3, body);
	CHECK([object left] == 1 && [object right] == 2,
		"%ld and %ld after an even number of exchanges", [object left], [object right]);
	return 0;
}
