/* Heap blocks and their __block variables are counted atomically: threads may copy
 * and release them at once, and what they captured is released exactly once, after
 * the last release. Authority: the Block ABI; Apple's documentation of Block_copy. */
// test-needs: blocks
// test-matrix: few
#include "root.h"
#include "run-threads.h"
#include <Block.h>

enum { ROUNDS = 100000, THREADS = 4 };
typedef long (^Counter)(void);
static Counter shared;

static void *body(void *arg UNUSED)
{
	for (int i = 0; i < ROUNDS; i++) {
		Counter mine = Block_copy(shared);
		mine();
		Block_release(mine);
	}
	return NULL;
}

__attribute__((noinline)) static Counter make(void)
{
	__block long calls = 0;
	Root *witness = [Root new];
	Counter made = Block_copy(^{
		/* Each call makes a new heap block that shares the same __block variable. */
		Counter inner = Block_copy(^{
			CHECK_EQ(witness->alive, ALIVE);
			return __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED);
		});
		long n = inner();
		Block_release(inner);
		return n;
	});
	[witness release];
	return made;
}

int main(void)
{
	shared = make();
	run_threads(THREADS, body);
	CHECK_EQ(shared(), ROUNDS * THREADS + 1);
	CHECK_EQ(live, 1);
	Block_release(shared);
	CHECK_EQ(live, 0);
	return 0;
}
