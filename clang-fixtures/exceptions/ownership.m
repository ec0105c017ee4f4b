// An exception keeps its object alive while it unwinds. In a handler it goes on doing so under
// Apple's ABI; under the others the object is the program's again, to free as it likes.
#include "support/faults.h"

static void release_variable(Root **variable) { [*variable release]; }

NOINLINE static void throw_and_let_go(void)
{
	__attribute__((cleanup(release_variable))) Root *fault = [Fault new];
	raise_object(fault);
}

static void check_alive(UNUSED int *variable) { CHECK_EQ(live, 1); note("a"); }

NOINLINE static void look_while_unwinding(void)
{
	__attribute__((cleanup(check_alive))) UNUSED int variable = 0;
	throw_and_let_go();
}

int main(void)
{
	@try { look_while_unwinding(); } @catch (...) { note("b"); }
	CHECK_TRACE("ab");
	CHECK_EQ(live, 0);

#ifdef __NEXT_RUNTIME__
	@try { throw_and_let_go(); } @catch (Fault *caught) { CHECK_EQ(caught->owners, 1); }
#else
	@try { raise_object([Fault new]); } @catch (Fault *caught) {
		CHECK_EQ(caught->owners, 1);
		[caught dealloc];
	}
#endif
	CHECK_EQ(live, 0);
	return 0;
}
