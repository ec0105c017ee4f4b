/* An exception of some other language. */
#include <unwind.h>

enum { FOREIGN_CLASS = 42 };
static int foreign_alive;

static void delete_foreign(UNUSED _Unwind_Reason_Code reason, struct _Unwind_Exception *exception)
{
	foreign_alive--;
	free(exception);
}

NOINLINE static void raise_foreign(void)
{
	struct _Unwind_Exception *exception = (struct _Unwind_Exception *)calloc(1, sizeof *exception);
	exception->exception_class = FOREIGN_CLASS;
	exception->exception_cleanup = delete_foreign;
	foreign_alive++;
	_Unwind_RaiseException(exception);
	FAIL("nothing caught the foreign exception");
}
