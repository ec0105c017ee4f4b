// Loading a class under a name that is taken.
// test-needs: clang
// test-plugin: first parts/shapes.m abi=gnustep-2.0 -DVERSION=1
// test-plugin: second parts/shapes.m abi=gnustep-2.0 -DVERSION=2
// test-case: user
// test-stderr: first.so
// test-stderr: second.so
// test-case: developer
#include "support/objects.h"
#include <dlfcn.h>
#include <objc/developer.h>

int main(UNUSED int argc, char **argv)
{
	int developer = !strcmp(argv[1], "developer");
	objc_setDeveloperMode_np(developer ? objc_developer_mode_developer : objc_developer_mode_user);
	EXPECT(dlopen("./first.so", RTLD_NOW));
	CHECK_EQ(SEND(long, objc_getClass("Square"), version), 1);
	EXPECT(dlopen("./second.so", RTLD_NOW));
	CHECK_EQ(SEND(long, objc_getClass("Square"), version), developer ? 2 : 1);
}
