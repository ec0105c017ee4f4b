// In Objective-C++ too, an exception that ends the program is named.
// test-needs: clang !gcc-abi !objfw
// test-exit: abort
//
// test-case: object-after-finally
// test-stderr: uncaught exception of class Grave
// test-case: value-after-finally
// test-stderr: a value of C++
// test-case: object-leaves-noexcept
// test-matrix: few
// test-stderr: Grave
#include <stdexcept>

#include "support/faults.h"

NOINLINE static void must_not_throw(id object) noexcept { raise_object(object); }

int main(UNUSED int count, char **arguments)
{
	if (!strcmp(arguments[1], "object-after-finally")) {
		@try { raise_object([Grave new]); } @finally { note("a"); }
	} else if (!strcmp(arguments[1], "value-after-finally")) {
		@try { throw std::runtime_error("a value of C++"); } @finally { note("a"); }
	} else {
		@try { must_not_throw([Grave new]); } @catch (id) {}
	}
	return 0;
}
