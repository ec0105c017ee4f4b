// The handlers for exceptions that C cannot catch, and for mutated collections.
// test-case: mutation
// test-case: uncaught
// test-case: unexpected
// test-case: preprocessor
// test-case: defaults
#include "support/objects.h"
#include <objc/hooks.h>
#include <objc/objc-exception.h>

static id thrown, expected;

static void succeed(id object)
{
	CHECK_EQ(object, expected);
	exit(0);
}

static id substitute(id exception)
{
	CHECK_EQ(exception, thrown);
	return expected = new_object();
}

static int match_nothing(UNUSED Class cls, UNUSED id exception) { return 0; }

// A handler may chain to the one before it, so the defaults can be called.
static void check_defaults(void)
{
	objc_exception_matcher matcher = objc_setExceptionMatcher(match_nothing);
	Class child = make_class(root_class(), "Child");
	EXPECT(matcher(root_class(), new_instance(child)) && !matcher(child, thrown));
	CHECK_EQ(objc_setExceptionMatcher(matcher), match_nothing);

	objc_exception_preprocessor preprocessor = objc_setExceptionPreprocessor(substitute);
	CHECK_EQ(preprocessor(thrown), thrown);
	CHECK_EQ(objc_setExceptionPreprocessor(preprocessor), substitute);

	objc_uncaught_exception_handler handler = objc_setUncaughtExceptionHandler(succeed);
	CHECK_EQ(objc_setUncaughtExceptionHandler(handler), succeed);

	CHECK_EQ(objc_set_apple_compatible_objcxx_exceptions(0), 1);
	CHECK_EQ(objc_set_apple_compatible_objcxx_exceptions(1), 0);
}

int main(UNUSED int argc, char **argv)
{
	const char *name = argv[1];
	thrown = expected = new_object();
	if (!strcmp(name, "defaults")) {
		check_defaults();
		return 0;
	}
	if (!strcmp(name, "mutation")) {
		objc_setEnumerationMutationHandler(succeed);
		objc_enumerationMutation(thrown);
		FAIL("the handler was not called");
	}
	if (!strcmp(name, "unexpected")) _objc_unexpected_exception = succeed;
	else objc_setUncaughtExceptionHandler(succeed);
	if (!strcmp(name, "preprocessor")) objc_setExceptionPreprocessor(substitute);
	objc_exception_throw(thrown);
}
