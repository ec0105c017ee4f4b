// A handler for the class that the boxing hook names gets a foreign or C++ exception as an object,
// and throwing that object sends the original on.
// test-skip(diagnosed): it measures memory, which the quarantine keeps
// test-unit: parts/cxx.cc
#include <objc/hooks.h>

#include "parts/cxx.h"
#include "support/faults.h"
#include "support/foreign.h"

@interface Box : Root { @public struct _Unwind_Exception *contents; }
+ (id)exceptionWithForeignException:(struct _Unwind_Exception *)exception;
- (void)rethrow;
@end

@implementation Box
+ (id)exceptionWithForeignException:(struct _Unwind_Exception *)exception
{
	Box *box = [self new];
	box->contents = exception;
	return box;
}
- (void)rethrow
{
	struct _Unwind_Exception *exception = contents;
	contents = NULL;
	[self release];
	_Unwind_Resume_or_Rethrow(exception);
}
- (void)dealloc
{
	if (contents) _Unwind_DeleteException(contents);
	[super dealloc];
}
@end

static Class box_class(UNUSED int64_t exception_class) { return [Box class]; }

static void throw_seven(void) { cxx_throw(7); }

static void box_and_rethrow(void)
{
	@try { throw_seven(); } @catch (Box *box) { note("b"); @throw; }
}

NOINLINE static void pass_other_handlers(void)
{
	@try { raise_foreign(); } @catch (Root *caught) { note("!"); } @catch (id caught) { note("!"); }
}

static void everything(void)
{
	// Under the gcc ABI, clang concludes from `@catch (id)` that a function throws nothing.
	void (*volatile unseen)(void) = pass_other_handlers;
	@try { unseen(); } @catch (Box *box) {
		CHECK_EQ(box->contents->exception_class, FOREIGN_CLASS);
		CHECK_EQ(foreign_alive, 1);
		[box release];
	}
	CHECK_EQ(foreign_alive, 0);

	Box *kept = nil;
	@try { throw_seven(); } @catch (Box *box) { note("a"); kept = box; }
	CHECK_EQ(cxx_values_alive(), 1);
	CHECK_EQ(cxx_in_flight(), 0);
	[kept release];

	CHECK_EQ(cxx_catch(box_and_rethrow), 7);
	CHECK_TRACE("ab");
	CHECK_EQ(cxx_values_alive(), 0);
	CHECK_EQ(cxx_in_flight(), 0);
	CHECK_EQ(live, 0);
}

int main(void)
{
	_objc_class_for_boxing_foreign_exception = box_class;
	check_no_leak(everything);
	return 0;
}
