/* In Objective-C++, @finally and @synchronized clean up for both kinds of exception
 * and let it go on unchanged; a C++ exception object is destroyed exactly once.
 * Authority: Apple's documentation of exceptions in 64-bit Objective-C; C++ semantics. */
// test-needs: non-fragile !objfw
#include "root.h"
#include "run-threads.h"

static int alive_errors, finals;
static id lock;
struct Error {
	int code;
	Error(int c) : code(c) { alive_errors++; }
	Error(const Error &o) : code(o.code) { alive_errors++; }
	~Error() { alive_errors--; }
};

__attribute__((noinline)) static void raise_it(id object)
{
	if (object) @throw object;
	throw Error(7);
}

__attribute__((noinline)) static void through(id object, int depth)
{
	@try {
		@synchronized (lock) { if (depth) through(object, depth - 1); else raise_it(object); }
	} @finally { finals++; }
}

static void *take_lock(void *) { @synchronized (lock) {} return NULL; }

int main()
{
	lock = [Root new];
	for (int i = 1; i <= 3; i++) {
		int caught = 0;
		try { through(nil, 2); } catch (Error &e) { CHECK_EQ(e.code, 7); caught++; }
		CHECK_EQ(alive_errors, 0);
		@try { through(lock, 2); } @catch (Root *e) { CHECK_EQ(e, lock); caught++; }
		CHECK_EQ(caught, 2);
		CHECK_EQ(finals, 6 * i);
	}
	run_threads(1, take_lock);
	return 0;
}
