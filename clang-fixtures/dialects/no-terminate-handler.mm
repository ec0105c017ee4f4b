// Apple's ABI alone does not bring the std::terminate handler: the headers must leave Apple's note.
// test-needs: apple
// test-flags: -DOBJC_DIALECT=OBJC_DIALECT_GNUSTEP
// test-exit: abort
// test-stderr: uncaught exception of class Base
#include "parts/base.h"
#include <exception>

int main()
{
	std::set_terminate([] { _Exit(3); });
	@throw [Base make];
}
