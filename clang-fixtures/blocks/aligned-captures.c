/* A heap block and a heap __block variable keep the alignment that compiled code assumes. */
// test-needs: blocks
// test-case: heap
// test-case: malloc
// test-env: OBJC_HEAP=malloc
#include "check.h"
#include <Block.h>
#include <stdint.h>

/* Hides an address from the optimiser, which knows what its alignment should be. */
static uintptr_t address_of(const void *volatile pointer) { return (uintptr_t)pointer; }

#define CHECK_COPIES(alignment) do { \
	struct { _Alignas(alignment) char byte; } captured = { 7 }; \
	__block _Alignas(alignment) char shared = 8; \
	uintptr_t (^copy)(void) = Block_copy(^{ return address_of(&captured) | address_of(&shared); }); \
	CHECK_EQ(copy() % alignment, 0); \
	CHECK_EQ(shared, 8); \
	copies[count++] = copy; \
} while (0)

int main(void)
{
	void *copies[80];
	int count = 0;
	for (int i = 0; i < 16; i++) {
		CHECK_COPIES(16);
		CHECK_COPIES(32);
		CHECK_COPIES(64);
		CHECK_COPIES(512);
		CHECK_COPIES(8192);
	}
	while (count) _Block_release(copies[--count]);
	return 0;
}
