// objc_malloc and its family work with the C library's, and never return null for want of memory.
// test-case: works
// test-case: exhausted
// test-exit: abort
// test-stderr: out of memory: cannot allocate 36893488147419103230 bytes
#include "check.h"
#include <objc/runtime.h>

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "exhausted")) objc_calloc(2, SIZE_MAX);

	char *text = strcpy(objc_malloc(6), "hello");
	text = objc_realloc(text, 1 << 20);
	CHECK_STR(text, "hello");
	free(text);

	text = strcpy(objc_atomic_malloc(3), "hi");
	CHECK_STR(text, "hi");
	objc_free(text);

	long *zeroes = objc_calloc(100, sizeof *zeroes);
	for (int i = 0; i < 100; i++) CHECK_EQ(zeroes[i], 0);
	objc_free(objc_realloc(zeroes, 0));
	objc_free(NULL);
	return 0;
}
