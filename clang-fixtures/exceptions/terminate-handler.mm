// In Apple's dialect a program ends through the std::terminate handler, which sees the exception.
// In the others it aborts, as on their runtimes.
// test-needs: apple|gnustep-2
// test-exit(apple): 3
// test-exit(!apple): abort
//
// test-case: uncaught
// test-stderr: uncaught exception of class Grave
// test-stdout(apple): uncaught handler, terminate handler with Grave
// test-case: objc-terminate
// test-stderr: objc_terminate was called
// test-stdout(apple): terminate handler with nothing
#include <exception>

#include "support/faults.h"

static void on_uncaught(id) { printf("uncaught handler, "); }

static void on_terminate()
{
	const char *thrown = "nothing";
	if (std::current_exception()) {
		try { throw; } catch (Fault *fault) { thrown = object_getClassName(fault); }
	}
	printf("terminate handler with %s\n", thrown);
	fflush(stdout);
	_exit(3);
}

int main(UNUSED int count, char **arguments)
{
	objc_setUncaughtExceptionHandler(on_uncaught);
	std::set_terminate(on_terminate);
	if (!strcmp(arguments[1], "uncaught")) raise_object([Grave new]);
	objc_terminate();
}
