/* Metadata of an unknown version gets a message that names the image and the version. */
// test-exit: abort
// test-stderr: from-the-future.so
// test-stderr: 4711
// test-case: legacy
// test-plugin: from-the-future parts/future-module.c -DLEGACY
// test-case: gnustep-2
// test-plugin: from-the-future parts/future-module.c
#include "check.h"
#include <dlfcn.h>

int main(void)
{
	EXPECT(dlopen("./from-the-future.so", RTLD_NOW));
	FAIL("the plug-in was accepted");
}
