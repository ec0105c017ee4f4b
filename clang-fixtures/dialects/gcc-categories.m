/* In GCC's dialect, of the categories that come before their class the first wins, and all of a class's
 * categories get +load before its subclasses. */
// test-needs: gcc-abi
// test-unit: parts/categories.m -DPART=1
// test-unit: parts/categories.m -DPART=2
// test-unit: parts/categories.m -DPART=3
// test-unit: parts/categories.m -DPART=4
// test-unit: parts/categories.m -DPART=5
#include "parts/base.h"
#include "trace.h"

@interface Base (Winners)
+ (int)early;
+ (int)earlyAndOwn;
+ (int)all;
@end

void loaded(const char *name) { note(name); }

int main(void)
{
	Class middle = objc_getClass("Middle");
	CHECK_EQ([middle early], 1);
	CHECK_EQ([middle earlyAndOwn], 2);
	CHECK_EQ([middle all], 4);
	CHECK_TRACE("class own second first later subclass");
	return 0;
}
