/* A block is an object: a weak reference to a heap block reads the block while it is
 * owned and nil after, also when racing with the last release; one to a global block
 * always reads it. A weak variable captured by a block is cleared like any other.
 * Authority: clang's ARC specification (blocks are retainable object pointers). */
// test-needs: blocks
#include "root.h"
#include "run-threads.h"

typedef long (^Reader)(void);
static Reader global = ^{ return 5L; }, owner;
static __weak Reader watcher;
static _Atomic int done;

__attribute__((noinline)) static void make(void)
{
	Root *witness = [Root new];
	owner = ^{ return witness->alive; };
	watcher = owner;
}

static void *body(void *arg)
{
	if (!arg) {
		for (int i = 0; i < 100000; i++) { make(); owner = nil; }
		done = 1;
	}
	while (!done) { KEPT Reader r = watcher; if (r) CHECK_EQ(r(), ALIVE); }
	return NULL;
}

int main(void)
{
	watcher = global;
	{ KEPT Reader r = watcher; CHECK(r == global, "another block"); }
	make();
	{ KEPT Reader r = watcher; CHECK(r == owner, "another block"); }
	owner = nil;
	CHECK(watcher == nil, "a block");
	{
		KEPT Root *target = [Root new];
		__weak Root *captured = target;
		__block __weak Root *shared = target;
		owner = ^{ return (long)((captured != nil) + (shared != nil)); };
		CHECK_EQ(owner(), 2);
	}
	CHECK_EQ(owner(), 0);
	run_threads(3, body);
	CHECK_EQ(live, 0);
	return 0;
}
