// What ends a program says why.
// test-exit: abort
//
// test-case: after-finally
// test-stderr: uncaught exception of class Grave
// test-case: handler
// test-matrix: few
// test-stdout: the handler saw Grave
// test-stderr: uncaught exception of class Grave
// test-case: nil
// test-matrix: few
// test-stderr: uncaught exception: nil was thrown
// test-case: foreign
// test-matrix: few
// test-needs: !gcc-abi
// test-stderr: uncaught foreign exception of class 0x000000000000002a
// test-case: terminate
// test-matrix: few
// test-stderr: objc_terminate was called
// test-case: terminate-in-handler
// test-needs: apple
// test-stderr: uncaught exception of class Grave
// test-case: stray-rethrow
// test-matrix: few
// test-stderr: objc_exception_rethrow was called outside an exception handler
// test-case: stray-end-catch
// test-matrix: few
// test-stderr: objc_end_catch was called outside an exception handler
// test-case: fickle-matcher
// test-matrix: few
// test-stderr: changed its answer during unwinding
#include <objc/hooks.h>

#include "support/faults.h"
#include "support/foreign.h"

static void report(id exception)
{
	printf("the handler saw %s\n", object_getClassName(exception));
	fflush(stdout);
}

static int match_once(UNUSED Class wanted, UNUSED id exception)
{
	static int calls;
	return calls++ == 0;
}

int main(UNUSED int count, char **arguments)
{
	const char *name = arguments[1];
	if (!strcmp(name, "after-finally")) {
		@try { raise_object([Grave new]); } @catch (Unrelated *caught) {} @finally { note("a"); }
	} else if (!strcmp(name, "handler")) {
		CHECK_EQ(objc_setUncaughtExceptionHandler(report), NULL);
		CHECK_EQ(_objc_unexpected_exception, report);
		raise_object([Grave new]);
	} else if (!strcmp(name, "nil")) {
		raise_object(nil);
	} else if (!strcmp(name, "foreign")) {
		@try { raise_foreign(); } @finally { note("a"); }
	} else if (!strcmp(name, "terminate")) {
		objc_terminate();
	} else if (!strcmp(name, "terminate-in-handler")) {
		@try { raise_object([Grave new]); } @catch (id caught) { objc_terminate(); }
	} else if (!strcmp(name, "stray-rethrow")) {
		objc_exception_rethrow();
	} else if (!strcmp(name, "stray-end-catch")) {
		objc_end_catch();
	} else if (!strcmp(name, "fickle-matcher")) {
		objc_setExceptionMatcher(match_once);
		@try { raise_object([Grave new]); } @catch (Fault *caught) {}
	}
	return 0;
}
