// The allocation functions of the traditional GNU API.
#include <check.h>
#include <objc/runtime.h>

int main(void)
{
	char *text = strcpy(objc_malloc(5), "text");
	text = objc_realloc(text, 1 << 20);
	CHECK_STR(text, "text");
	objc_free(text);
	objc_free(NULL);

	// They share the C library's heap.
	free(memset(objc_atomic_malloc(400), 0xff, 400));
	int *numbers = objc_calloc(100, sizeof *numbers);
	for (int i = 0; i < 100; i++) CHECK_EQ(numbers[i], 0);
	free(numbers);
}
