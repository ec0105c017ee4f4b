/* The first @catch whose class matches takes the exception; @finally runs on every
 * way out; @throw; rethrows the exception being handled, even after another was
 * thrown and caught inside the handler. Each thread has its own exceptions.
 * Authority: Apple's documentation of Objective-C exception handling. */
#include "root.h"
#include "run-threads.h"

@interface Fault : Root @end
@implementation Fault @end
@interface Grave : Fault @end
@implementation Grave @end
@interface Unrelated : Root @end
@implementation Unrelated @end

static __thread char trace[64];
static void note(const char *s) { strcat(trace, s); }
__attribute__((noinline)) static void raise_it(id e) { @throw e; }

static void nested(id outer, id inner)
{
	@try { raise_it(outer); }
	@catch (Unrelated *e) { note("!"); }
	@catch (Fault *e) {
		note("a");
		@try { raise_it(inner); } @catch (Grave *g) { note("!"); } @catch (id i) { note("b"); }
		@throw;
	}
	@finally { note("c"); }
}

static int leave_early(id e)
{
	@try { raise_it(e); } @catch (...) { return 5; } @finally { note("e"); }
	return 0;
}

static void *body(void *arg UNUSED)
{
	id grave = [Grave new], fault = [Fault new];
	for (int i = 0; i < 1000; i++) {
		trace[0] = 0;
		@try { nested(grave, fault); } @catch (id e) { CHECK_EQ(e, grave); note("d"); }
		CHECK_EQ(leave_early(grave), 5);
		@try {
			@try { raise_it(grave); } @catch (id e) { raise_it(fault); } @finally { note("f"); }
		} @catch (id e) { CHECK_EQ(e, fault); note("g"); }
		@try {
			@try { raise_it(grave); } @catch (id e) { raise_it(e); }
		} @catch (Grave *e) { note("h"); }
		CHECK_STR(trace, "abcdefgh");
	}
	return NULL;
}

int main(void)
{
	run_threads(3, body);
	return 0;
}
