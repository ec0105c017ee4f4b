/* When a thread ends, what it autoreleased is released: from pools it never popped,
 * with no pool at all, and from the -dealloc methods that this sets off.
 * Authority: Apple's documentation of autorelease pools and threads (a thread's pools
 * are drained when it ends), and Apple's runtime for the thread with no pool. */
// test-stderr: pool
#include "root.h"
#include "run-threads.h"

@interface Echo : Root @end
@implementation Echo
- (void)dealloc { objc_autorelease([Root new]); [super dealloc]; }
@end

static void *pool_left_open(void *arg)
{
	objc_autoreleasePoolPush();
	for (int i = 0; i < 2000; i++) objc_autorelease([Echo new]);
	objc_autoreleasePoolPush();
	objc_autoreleaseReturnValue([Echo new]);
	if (arg) pthread_exit(NULL);
	return NULL;
}

static void *no_pool(void *arg UNUSED)
{
	objc_autorelease([Echo new]);
	objc_autoreleaseReturnValue([Echo new]);
	return NULL;
}

int main(void)
{
	run_threads(4, pool_left_open);
	CHECK_EQ(live, 0);
	for (int i = 0; i < 100; i++) run_threads(4, no_pool);
	CHECK_EQ(live, 0);
	return 0;
}
