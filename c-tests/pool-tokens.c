// A bad token is named, and releases nothing.
// test-case: stale
// test-stderr: is stale: a pool outside it has been popped
// test-case: refilled
// test-case: other-thread
// test-stderr: belongs to another thread, so nothing is released
// test-case: no-token
// test-exit: abort
// test-stderr: is not an autorelease pool token
#include "support/objects.h"

static void *push_a_pool(UNUSED void *unused) { return objc_autoreleasePoolPush(); }

static void *stale_token(void)
{
	void *outer = objc_autoreleasePoolPush();
	objc_autorelease(new_object());
	void *inner = objc_autoreleasePoolPush();
	objc_autoreleasePoolPop(outer);
	return inner;
}

// A token is a height in the thread's stack, so it is good again once the stack is that high.
static void pop_a_refilled_stack(void)
{
	void *stale = stale_token();
	for (int i = 0; i < 3; i++) objc_autorelease(new_object());
	long before = deallocated;
	objc_autoreleasePoolPop(stale);
	CHECK_EQ(deallocated, before + 2);
}

int main(int argc, char **argv)
{
	void *pool = objc_autoreleasePoolPush(), *bad = &argc;
	objc_autorelease(new_object());
	if (!strcmp(argv[1], "refilled")) return pop_a_refilled_stack(), 0;
	if (!strcmp(argv[1], "stale")) bad = stale_token();
	if (!strcmp(argv[1], "other-thread")) bad = run_in_thread(push_a_pool, NULL);
	long before = deallocated;
	objc_autoreleasePoolPop(bad);
	CHECK_EQ(deallocated, before);
	objc_autoreleasePoolPop(pool);
	CHECK_EQ(deallocated, before + 1);
}
