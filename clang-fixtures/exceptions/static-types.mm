// An object thrown through __cxa_throw has a static type, by which it may be matched instead.
// test-needs: gnustep-2|gnustep-1
// test-matrix: few
#include <cxxabi.h>

#include "support/faults.h"

// The compiler defines this for the handlers below.
extern std::type_info fault_type __asm__("__objc_eh_typeinfo_Fault");

NOINLINE static void throw_as_fault(id object)
{
	void *value = abi::__cxa_allocate_exception(sizeof object);
	*static_cast<id *>(value) = object;
	abi::__cxa_throw(value, &fault_type, nullptr);
}

static void see_how_caught(void (*thrower)(id), id object)
{
	try { thrower(object); }
	catch (Grave *caught) { note(caught == object ? "grave" : "?"); }
	catch (Fault *caught) { note(caught == object ? "fault" : "?"); }
}

int main()
{
	id grave = [Grave new];
	see_how_caught(throw_as_fault, grave);
	CHECK_TRACE("grave");
	CHECK_EQ(objc_set_apple_compatible_objcxx_exceptions(0), 1);
	see_how_caught(throw_as_fault, grave);
	CHECK_TRACE("fault");
	see_how_caught(raise_object, grave);
	CHECK_TRACE("grave");
	CHECK_EQ(objc_set_apple_compatible_objcxx_exceptions(1), 0);
	return 0;
}
