/* A literal's C string is made by whichever thread first asks. ThreadSanitizer must know that too. */
// test-needs: gnustep-2
// test-matrix: few
// test-link: nsobject
#include "run-threads.h"
#include <objc/NSObject.h>

static void *read_literals(void *unused UNUSED)
{
	CHECK_STR([@"tiny" UTF8String], "tiny");
	CHECK_STR([@"größer als acht" UTF8String], "größer als acht");
	return NULL;
}

int main(void)
{
	/* So that no first send, with its lock, comes between the threads. */
	CHECK_STR([@"first" UTF8String], "first");
	CHECK_STR([@"größte" UTF8String], "größte");
	run_threads(4, read_literals);
	return 0;
}
