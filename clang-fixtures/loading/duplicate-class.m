/* A second class of the same name gets a warning that names both images, and the first stays. */
// test-plugin: first parts/twin.m -DNUMBER=1
// test-plugin: second parts/twin.m -DNUMBER=2
// test-stderr: Twin
// test-stderr: first.so
// test-stderr: second.so
#include "root.h"
#include <dlfcn.h>

@interface Root (Twin)
+ (int)number;
@end

int main(void)
{
	EXPECT(dlopen("./first.so", RTLD_NOW));
	Class first = objc_lookUpClass("Twin");
	EXPECT(dlopen("./second.so", RTLD_NOW));
	EXPECT(objc_lookUpClass("Twin") == first);
	CHECK_EQ([first number], 1);
	return 0;
}
