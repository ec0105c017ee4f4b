// Under the gcc and objfw ABIs one table holds both class names and types of C++.
// test-needs: clang gcc-abi|objfw
// test-case: libstdc++
// test-case: not-pie
// test-flags: -fno-pic
// test-link-flags: -no-pie
// test-case: libc++
// test-needs: libc++
// test-flags: -stdlib=libc++
// test-link-flags: -stdlib=libc++
#include <stdexcept>

#include "support/faults.h"

// Never loaded, and as short as the start of a pointer.
@interface P : Root @end

static Root *grave;

struct Guard { ~Guard() { note("g"); } };

NOINLINE static void throw_value() { Guard guard; throw std::range_error("range"); }

static void either(void (*body)())
{
	try {
		@try { body(); } @catch (P *) { note("!"); } @catch (Fault *caught) { note(caught == grave ? "object" : "?"); }
	}
	catch (int number) { note(number == 1 ? "int" : "?"); }
	catch (std::exception &error) { note(error.what()); }
}

static void everything()
{
	either(throw_value);
	CHECK_TRACE("grange");
	either([] { throw 1; });
	CHECK_TRACE("int");
	either([] { Guard guard; raise_object(grave); });
	CHECK_TRACE("gobject");
#ifdef __OBJFW_RUNTIME_ABI__
	either([] { @try { throw_value(); } @finally { note("f"); } });
	CHECK_TRACE("gfrange");
	either([] { try { throw 1; } catch (...) { note("all"); throw; } });
	CHECK_TRACE("allint");
#endif
	CHECK_EQ(std::uncaught_exceptions(), 0);
}

int main()
{
	grave = [Grave new];
	check_no_leak(everything);
	return 0;
}
