// Another language's exception passes handlers for objects, runs @finally, leaves @synchronized,
// and is deleted once by the handler that takes it.
// test-needs: !gcc-abi !objfw
#include "support/faults.h"
#include "support/foreign.h"

static id fault;

NOINLINE static void pass_through(void)
{
	@try { @synchronized (fault) { raise_foreign(); } }
	@catch (Root *caught) { note("!"); }
	@catch (id caught) { note("!"); }
	@finally {
		@try { raise_object(fault); } @catch (id caught) { note("a"); }
	}
}

static void everything(void)
{
	@try { pass_through(); } @catch (...) { note(foreign_alive == 1 ? "b" : "?"); }
	CHECK_EQ(foreign_alive, 0);

	@try {
		@try { raise_foreign(); } @catch (...) { note("c"); @throw; }
	} @catch (...) { note(foreign_alive == 1 ? "d" : "?"); }
	CHECK_EQ(foreign_alive, 0);
	CHECK_TRACE("abcd");

#ifndef __cplusplus
	// The C++ libraries cannot hold a foreign exception beside another, or in two handlers.
	@try { raise_object(fault); } @catch (id outer) {
		@try { raise_foreign(); } @catch (...) {
			@try { raise_foreign(); } @catch (...) { CHECK_EQ(foreign_alive, 2); }
			@try { @throw; } @catch (...) { note("a"); }
			CHECK_EQ(foreign_alive, 1);
		}
		CHECK_EQ(foreign_alive, 0);
	}
	CHECK_TRACE("a");
#endif
}

int main(void)
{
	fault = [Fault new];
	check_no_leak(everything);
	check_unlocked(fault);
	return 0;
}
