// Objects cross frames of plain C++, and values of C++ cross frames of Objective-C.
// test-case: libstdc++
// test-unit: parts/cxx.cc compiler=gcc
// test-case: library
// test-matrix: few
// test-library: cxx parts/cxx.cc
// test-case: static
// test-matrix: few
// test-link: static
// test-unit: parts/cxx.cc
// test-case: static-libstdc++
// test-matrix: few
// test-unit: parts/cxx.cc
// test-link-flags: -static-libstdc++
// test-case: not-pie
// test-matrix: few
// test-flags: -fno-pic
// test-unit: parts/cxx.cc
// test-link-flags: -no-pie
// test-case: libc++
// test-needs: libc++
// test-unit: parts/cxx.cc -stdlib=libc++
// test-link-flags: -stdlib=libc++
#include "parts/cxx.h"
#include "support/faults.h"

// clang's gcc ABI compiles @finally as it does `@catch (id)`, and gcc does so with `@catch (...)`.
#if defined(__OBJC2__) || defined(__OBJFW_RUNTIME_ABI__)
#define ENTERS_CATCH_ALL 1
#else
#define ENTERS_CATCH_ALL 0
#endif
// Only these ABIs tell the runtime when a handler ends.
#if defined(__OBJC_GNUSTEP_RUNTIME_ABI__) || defined(__NEXT_RUNTIME__)
#define ENDS_HANDLERS 1
#else
#define ENDS_HANDLERS 0
#endif

static Root *grave;

static void throw_grave(void) { raise_object(grave); }
static void throw_seven(void) { cxx_throw(7); }
static void catch_grave_in_cxx(void) { CHECK_EQ(cxx_catch(throw_grave), -1); }

static void objects_cross_cxx(void)
{
	int in_flight = -1;
	catch_grave_in_cxx();
	cxx_call_in_handler(catch_grave_in_cxx);
	@try { cxx_guard(throw_grave, &in_flight); } @catch (Grave *caught) { note("a"); }
	CHECK_EQ(in_flight, 1);
	@try { cxx_catch_and_rethrow(throw_grave); } @catch (Grave *caught) { note("b"); }
	@try { cxx_call_in_handler(throw_grave); } @catch (Grave *caught) { note("c"); }
	cxx_keep(throw_grave);
	CHECK_EQ(grave->owners, 2);
	CHECK_EQ(cxx_catch(cxx_rethrow_kept), -1);
	CHECK_TRACE("abc");
}

HOLDS_CLEANUPS void lock_and_throw(void) { @synchronized (grave) { throw_seven(); } }

static void pass_value(void)
{
	@try { lock_and_throw(); }
	@catch (Root *caught) { note("!"); }
	@catch (id caught) { note("!"); }
}

static void finally_for_value(void)
{
	@try { pass_value(); } @finally { note("f"); }
}

static void rethrow_value(void)
{
	@try { cxx_catch_and_rethrow(throw_seven); } @catch (...) { note("r"); @throw; }
}

static void values_cross_objc(void)
{
	CHECK_EQ(cxx_catch(pass_value), 7);
	CHECK_EQ(cxx_catch(rethrow_value), 7);
	CHECK_TRACE(ENTERS_CATCH_ALL ? "r" : "");
	CHECK_EQ(cxx_catch(finally_for_value), 7);
#ifdef __clang__
	CHECK_TRACE(ENTERS_CATCH_ALL ? "f" : "");
#else
	CHECK_TRACE("f");
#endif
}

static void cxx_sees_objc_handlers(void)
{
	@try { raise_object(grave); } @catch (id outer) {
		@try { throw_seven(); } @catch (...) { CHECK_EQ(cxx_catch(cxx_rethrow_current), 7); }
		CHECK_EQ(cxx_values_alive(), 0);
		@try { cxx_rethrow_current(); } @catch (Grave *again) { note("a"); }
	}
	cxx_keep(throw_seven);
	@try { cxx_rethrow_kept(); } @catch (id caught) { note("!"); } @catch (...) { note("b"); }
	CHECK_TRACE("ab");
}

static void everything(void)
{
	objects_cross_cxx();
	values_cross_objc();
	if (ENDS_HANDLERS) cxx_sees_objc_handlers();
	CHECK_EQ(cxx_in_flight(), 0);
	CHECK_EQ(cxx_values_alive(), 0);
	CHECK_EQ(grave->owners, 1);
}

int main(void)
{
	grave = [Grave new];
	check_no_leak(everything);
	check_unlocked(grave);

	// The exception_ptr is the object's last owner, and is gone before the handler starts.
	void *pool = objc_autoreleasePoolPush();
	cxx_keep(throw_grave);
	[grave release];
	@try { cxx_rethrow_kept(); } @catch (Grave *caught) { CHECK_EQ(live, 1); }
	objc_autoreleasePoolPop(pool);
	CHECK_EQ(live, 0);
	return 0;
}
