/* Blocks work in C: a stack block is copied to the heap, a heap block is retained, a global block
 * is left alone, and a __block variable moves with the first copy. */
// test-needs: blocks
// test-matrix: all
#include "check.h"
#include <Block.h>
#include <Block_private.h>

typedef int (^Counter)(int);

static void *class_of(Counter block) { return *(void **)(void *)block; }

__attribute__((noinline)) static Counter make_counter(void)
{
	__block int total = 0;
	int *on_stack = &total;
	Counter add = ^(int n) { return total += n; };
	CHECK_EQ(class_of(add), &_NSConcreteStackBlock);
	add(1);
	Counter copy = Block_copy(^(int n) { return add(n); });
	EXPECT(&total != on_stack);
	total += 10;
	CHECK_EQ(add(100), 111);
	return copy;
}

int main(void)
{
	Counter counter = make_counter();
	CHECK_EQ(class_of(counter), &_NSConcreteMallocBlock);
	CHECK_EQ(Block_copy(counter), counter);
	Block_release(counter);
	CHECK_EQ(counter(1000), 1111);
	EXPECT(_Block_has_signature((void *)counter));
	CHECK_STR(_Block_signature((void *)counter), "i12@?0i8");
	Block_release(counter);

	Counter global = ^(int n) { return -n; };
	CHECK_EQ(class_of(global), &_NSConcreteGlobalBlock);
	CHECK_EQ(Block_copy(global), global);
	Block_release(global);
	Block_release(global);
	CHECK_EQ(global(1), -1);

	CHECK_EQ(_Block_copy(NULL), NULL);
	_Block_release(NULL);
	return 0;
}
