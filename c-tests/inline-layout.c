/* The runtime does not serve inline fast paths that were built for a layout which it does not know. */
#include "check.h"
#include <objc/runtime.h>
#include <stdint.h>

void __objc_load_inline(const intptr_t *layout, size_t length, void *links, const char *(*class_name)(Class));

int main(void)
{
	static const intptr_t layout[64] = { 1, 7, 8, 24, -16 };
	for (size_t length = 0; length <= 64; length++) {
		uintptr_t links[8] = { 0 }, untouched[8] = { 0 };
		__objc_load_inline(layout, length, links, class_getName);
		EXPECT(!memcmp(links, untouched, sizeof links));
	}
}
