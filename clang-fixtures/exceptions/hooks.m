// The matcher decides for handlers that name a class, and the preprocessor may replace the object.
#include "support/faults.h"

static objc_exception_matcher usual_matcher;
static objc_exception_preprocessor usual_preprocessor;
static id fault, grave;

static int swap_fault_and_unrelated(Class wanted, id exception)
{
	if (wanted == [Fault class]) return 0;
	return usual_matcher(wanted == [Unrelated class] ? [Fault class] : wanted, exception);
}

static id make_grave(id exception) { return usual_preprocessor(exception) == fault ? grave : exception; }

static void throw_fault(void)
{
	@try { raise_object(fault); }
	@catch (Grave *caught) { note(caught == grave ? "grave" : "?"); }
	@catch (Fault *caught) { note("fault"); }
	@catch (Unrelated *caught) { note("unrelated"); }
}

int main(void)
{
	fault = [Fault new];
	grave = [Grave new];

	usual_matcher = objc_setExceptionMatcher(swap_fault_and_unrelated);
	throw_fault();
	CHECK_TRACE("unrelated");
	CHECK_EQ(objc_setExceptionMatcher(usual_matcher), swap_fault_and_unrelated);
	EXPECT(usual_matcher(Nil, nil) && !usual_matcher([Root class], nil));

	usual_preprocessor = objc_setExceptionPreprocessor(make_grave);
	throw_fault();
	CHECK_TRACE("grave");
	CHECK_EQ(objc_setExceptionPreprocessor(NULL), make_grave);

	throw_fault();
	CHECK_TRACE("fault");
	return 0;
}
