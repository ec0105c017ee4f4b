/* Where an ABI names a superclass in text, a program can link without it. The class then waits for
 * it, and says so if it is used first. */
// test-needs: gcc-abi|gnustep-1
// test-case: arrives
// test-case: used
// test-exit: abort
// test-stderr: libobjc: class Orphan cannot be used: its superclass Absent has not been loaded
#include "root.h"

/* The linker asks only for this marker. */
const long __objc_class_name_Absent __attribute__((weak));

@interface Absent : Root @end
@interface Orphan : Absent @end
@implementation Orphan
+ (int)answer { return 42; }
@end

int main(int argc UNUSED, char **argv)
{
	EXPECT(!objc_lookUpClass("Orphan"));
	if (!strcmp(argv[1], "arrives")) objc_registerClassPair(objc_allocateClassPair([Root class], "Absent", 0));
	CHECK_EQ([Orphan answer], 42);
	return 0;
}
