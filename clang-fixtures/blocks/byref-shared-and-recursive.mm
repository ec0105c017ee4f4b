/* A __block variable is one variable for its frame and for every copy of every block
 * that uses it. It outlives the frame and is destroyed once. Captured objects and
 * blocks are kept by a copy; a global block is its own copy.
 * Authority: clang's Block language specification and the Block ABI. */
// test-needs: blocks
#include "root.h"
#include <Block.h>

typedef int (^Action)(int);
static int cells;
struct Cell {
	int value;
	Cell() : value(0) { cells++; }
	Cell(const Cell &o) : value(o.value) { cells++; }
	~Cell() { cells--; }
};
static Action global = ^(int x) { return x; };

__attribute__((noinline)) static void make(Action *add, Action *read)
{
	__block Cell cell;
	Root *object = [Root new];
	Action on_stack = ^(int x) { CHECK_EQ(object->alive, ALIVE); return cell.value += x; };
	on_stack(1);
	*add = Block_copy(^(int x) { return on_stack(x); });
	cell.value += 10;
	*read = Block_copy(^(int) { return cell.value; });
	on_stack(100);
	(*add)(1000);
	CHECK_EQ(cell.value, 1111);
	[object release];
}

int main()
{
	Action add, read;
	make(&add, &read);
	CHECK_EQ(cells, 1);
	CHECK_EQ(add(1), 1112);
	Block_release(add);
	CHECK_EQ(live, 0);
	CHECK_EQ(read(0), 1112);
	Block_release(read);
	CHECK_EQ(cells, 0);

	{
		__block Action sum = NULL;
		Action heap = Block_copy(^(int n) { return n ? n + sum(n - 1) : 0; });
		sum = heap;
		CHECK_EQ(heap(1000), 500500);
		sum = NULL;
		Block_release(heap);
	}
	CHECK_EQ(Block_copy(global), global);
	for (int i = 0; i < 3; i++) Block_release(global);
	CHECK_EQ(global(3), 3);
	return 0;
}
