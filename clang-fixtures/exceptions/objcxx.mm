// In Objective-C++, handlers of both languages take both kinds of exception.
// test-needs: clang !gcc-abi !objfw
// test-flags: -std=gnu++14 -Wno-deprecated-declarations
// test-case: libstdc++
// test-case: not-pie
// test-matrix: few
// test-flags: -fno-pic
// test-link-flags: -no-pie
// test-case: static
// test-matrix: few
// test-link: static
// test-case: libc++
// test-needs: libc++
// test-flags: -stdlib=libc++
// test-link-flags: -stdlib=libc++
#include <exception>
#include <future>
#include <stdexcept>
#include <thread>

#include "support/faults.h"

static Root *grave;
static int values;

struct Padding { long unused = 0; virtual ~Padding() = default; };
struct Base { int code = 7; };
struct Value : Padding, Base {
	Value() { values++; }
	Value(const Value &) : Value() {}
	~Value() override { values--; }
};

struct Guard { ~Guard() { note(std::uncaught_exception() ? "g" : "?"); } };

NOINLINE static void throw_value() { Guard guard; throw Value(); }
NOINLINE static void throw_grave() { Guard guard; throw grave; }

static void handlers_for_objects()
{
	try { throw_grave(); }
	catch (std::exception &) { note("!"); }
	catch (void *) { note("!"); }
	catch (Unrelated *) { note("!"); }
	catch (Grave *caught) { note(caught == grave ? "a" : "?"); }
	try { throw_grave(); } catch (id caught) { note(caught == grave ? "b" : "?"); }
	@try { throw_grave(); } @catch (Fault *caught) { note(caught == grave ? "c" : "?"); }
	try { raise_object(nil); } catch (Root *) { note("!"); } catch (id caught) { note(caught ? "?" : "d"); }
	CHECK_TRACE("gagbgcd");
}

static void handlers_for_values()
{
	static Value pointed_to;
	try {
		@try { throw_value(); } @catch (Root *) { note("!"); } @catch (id) { note("!"); }
	} catch (int) { note("!"); } catch (Base &base) { note(base.code == 7 ? "a" : "?"); }
	try { throw_value(); } catch (id) { note("!"); } catch (Base copy) { note(copy.code == 7 ? "b" : "?"); }
	try { throw &pointed_to; } catch (id) { note("!"); } catch (const Base *base) { CHECK_EQ(base, static_cast<Base *>(&pointed_to)); }
	@try { throw_value(); } @catch (...) { note("c"); }
	CHECK_TRACE("gagbgc");
	CHECK_EQ(values, 1);
}

NOINLINE static void through_finally(void (*body)(), int depth)
{
	@try {
		@synchronized (grave) { depth ? through_finally(body, depth - 1) : body(); }
	} @finally { note("f"); }
}

static void rethrowing()
{
	try { through_finally(throw_value, 1); } catch (Value &value) { note(values == 2 && value.code == 7 ? "a" : "?"); }
	@try { through_finally(throw_grave, 1); } @catch (Grave *) { note("b"); }
	CHECK_TRACE("gffagffb");

	try { @try { throw_value(); } @catch (...) { @throw; } } catch (Value &) { note("a"); }
	@try { try { throw_grave(); } catch (...) { throw; } } @catch (Grave *) { note("b"); }
	try { @try { throw_grave(); } @catch (id) { throw; } } catch (Grave *) { note("c"); }
	try { throw_value(); } catch (Value &) {
		@try { throw_grave(); } @catch (id) { note("d"); }
		try { through_finally([] { throw; }, 0); } catch (Value &) { note("e"); }
		CHECK_EQ(values, 2);
	}
	CHECK_TRACE("gagbgcggdfe");
}

#ifdef __NEXT_RUNTIME__
// In a specification this ABI names a class as a type of C++, which no object has.
static void specifications() {}
#else
NOINLINE static void allows_faults() throw(int, Fault *) { raise_object(grave); }
NOINLINE static void breaks_specification() throw(Fault *) { raise_object([Unrelated class]); }

static void specifications()
{
	@try { allows_faults(); } @catch (Grave *) { note("a"); }
	std::set_unexpected([] { raise_object(grave); });
	@try { breaks_specification(); } @catch (Grave *) { note("b"); }
	CHECK_TRACE("ab");
}
#endif

static void everything()
{
	handlers_for_objects();
	handlers_for_values();
	rethrowing();
	specifications();
	EXPECT(!std::uncaught_exception() && !std::current_exception());
	CHECK_EQ(values, 1);
	CHECK_EQ(grave->owners, 1);
}

static void exception_ptr_owns_the_object()
{
	std::exception_ptr kept;
	Root *fault = [Fault new];
	@try { raise_object(fault); } @catch (Fault *) { kept = std::current_exception(); }
	[fault release];
	CHECK_EQ(live, 2);

	auto rethrow_often = [&kept, fault] {
		for (int i = 0; i < 200; i++) {
			@try { through_finally([] {}, 0); std::rethrow_exception(kept); }
			@catch (Fault *caught) { CHECK_EQ(caught, fault); }
			@finally { CHECK_TRACE("f"); }
		}
	};
	auto one = std::async(std::launch::async, rethrow_often), other = std::async(std::launch::async, rethrow_often);
	one.get();
	other.get();

	// libc++'s std::async would not wait for its thread to leave the handler.
	std::packaged_task<void()> task([&kept] {
		@try { std::rethrow_exception(kept); } @finally { kept = nullptr; }
	});
	auto passed_back = task.get_future();
	std::thread(std::move(task)).join();
	try { passed_back.get(); } catch (Fault *caught) { note(caught == fault && live == 2 ? "a" : "?"); }
	CHECK_TRACE("a");
}

int main()
{
	grave = [Grave new];
	check_no_leak(everything);
	check_unlocked(grave);
	exception_ptr_owns_the_object();
	CHECK_EQ(live, 1);
	return 0;
}
