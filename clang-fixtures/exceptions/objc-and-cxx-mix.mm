/* Objective-C and C++ exceptions share one mechanism: either kind runs destructors,
 * passes the other's typed handlers and is taken by catch (...). An object can be
 * caught by a C++ handler for its class, and thrown twice in a row.
 * Authority: Apple's documentation of exceptions in 64-bit Objective-C; C++ semantics. */
// test-needs: non-fragile !objfw
#include "root.h"
#include <stdexcept>

@interface Fault : Root @end
@implementation Fault @end
@interface Grave : Fault @end
@implementation Grave @end

static int destroyed;
struct Guard { ~Guard() { destroyed++; } };

__attribute__((noinline)) static void raise_object(id e) { Guard g; @throw e; }
__attribute__((noinline)) static void raise_cxx() { Guard g; throw std::runtime_error("native"); }

static void objc_handler_only() { @try { raise_cxx(); } @catch (id e) { CHECK(0, "a C++ exception as id"); } }
static void cxx_handler_only(id e) { try { raise_object(e); } catch (std::exception &) { CHECK(0, "an object"); } }
static void cxx_rethrow(id e) { try { raise_object(e); } catch (...) { throw; } }

int main()
{
	Grave *grave = [Grave new];
	for (int i = 1; i <= 3; i++) {
		int caught = 0;
		try { objc_handler_only(); } catch (std::exception &e) { CHECK_STR(e.what(), "native"); caught++; }
		@try { cxx_handler_only(grave); } @catch (Fault *e) { CHECK_EQ(e, grave); caught++; }
		try { raise_object(grave); } catch (Grave *e) { CHECK_EQ(e, grave); caught++; }
		try { raise_object(grave); } catch (id e) { CHECK_EQ(e, grave); caught++; }
		@try { cxx_rethrow(grave); } @catch (Grave *e) { CHECK_EQ(e, grave); caught++; }
		@try { raise_cxx(); } @catch (...) { caught++; }
		try { raise_cxx(); } catch (std::exception &) {
			@try { raise_object(grave); } @catch (id e) { CHECK_EQ(e, grave); caught++; }
			try { throw; } catch (std::runtime_error &e) { CHECK_STR(e.what(), "native"); caught++; }
		}
		CHECK_EQ(caught, 8);
		CHECK_EQ(destroyed, 8 * i);
	}
	return 0;
}
