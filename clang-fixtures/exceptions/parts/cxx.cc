#include "cxx.h"

#include <exception>
#include <stdexcept>
#include <utility>

#include "check.h"

namespace {
int alive;
std::exception_ptr kept;

struct Value : std::runtime_error {
	int code;
	explicit Value(int code) : std::runtime_error("a value of C++"), code(code) { alive++; }
	Value(const Value &other) : Value(other.code) {}
	~Value() override { alive--; }
};
}

void cxx_throw(int code) { throw Value(code); }
int cxx_values_alive() { return alive; }
int cxx_in_flight() { return std::uncaught_exceptions(); }
void cxx_rethrow_current() { throw; }
void cxx_rethrow_kept() { std::rethrow_exception(std::exchange(kept, nullptr)); }

int cxx_catch(Body body)
{
	// Each kind of type is matched by different code in the C++ library.
	try { body(); }
	catch (int) { FAIL("caught as int"); }
	catch (Value *) { FAIL("caught as a pointer to a class"); }
	catch (void *) { FAIL("caught as void *"); }
	catch (int Value::*) { FAIL("caught as a pointer to a member"); }
	catch (Value &value) { return value.code; }
	catch (std::exception &) { FAIL("caught as std::exception"); }
	catch (...) { return -1; }
	FAIL("nothing was thrown");
}

void cxx_catch_and_rethrow(Body body)
{
	try { body(); } catch (...) { throw; }
}

void cxx_call_in_handler(Body body)
{
	try { throw Value(99); } catch (Value &) {
		body();
		CHECK_EQ(cxx_catch(cxx_rethrow_current), 99);
	}
}

void cxx_guard(Body body, int *in_flight)
{
	struct Guard {
		int *in_flight;
		~Guard() { *in_flight = cxx_in_flight(); }
	} guard{in_flight};
	body();
}

void cxx_keep(Body body)
{
	try { body(); } catch (...) { kept = std::current_exception(); }
	EXPECT(kept);
}
