/* The size, result kind and description of blocks. */
// test-needs: blocks
#include "check.h"
#include <Block_private.h>

typedef struct { long words[8]; } Big;

/* A block whose only capture is a __block variable. */
struct WithVariable {
	struct Block_layout block;
	struct Block_byref *variable;
};

static void check_live_copy(struct Block_byref *variable, struct Block_byref *live)
{
	char expected[64];
	snprintf(expected, sizeof expected, "live copy at %p\n", (void *)live);
	EXPECT(strstr(_Block_byref_dump(variable), expected));
}

int main(void)
{
	__block long shared = 0;
	Big big = {{0}};
	Big (^large)(void) = ^{ return big; };
	void (^on_stack)(void) = ^{ printf("%ld", shared++); }, (^global)(void) = ^{};
	CHECK_EQ(Block_size(global), sizeof(struct Block_layout));
	CHECK_EQ(Block_size(large), sizeof(struct Block_layout) + sizeof big);
	EXPECT(!_Block_use_stret(global) && !_Block_use_stret(NULL));
#ifdef __x86_64__
	EXPECT(_Block_use_stret(large));
#endif

	struct Block_byref *original = ((struct WithVariable *)(void *)on_stack)->variable;
	check_live_copy(original, original);
	void *copy = _Block_copy(_Block_copy(on_stack));
	check_live_copy(original, ((struct WithVariable *)copy)->variable);
	EXPECT(strstr(_Block_dump(global), "global, 32 bytes"));
	EXPECT(strstr(_Block_dump(on_stack), "on the stack, 40 bytes"));
	EXPECT(strstr(_Block_dump(copy), "on the heap with count 2"));
	CHECK_STR(_Block_dump(NULL), "no block\n");
	EXPECT(original->isa != (void *)_NSConcreteWeakBlockVariable);
	_Block_release(copy);
	_Block_release(copy);
	return 0;
}
