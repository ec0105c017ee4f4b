/* Each thread has its own pools. With none, an autorelease warns once for the thread, unless a
 * Foundation is there to deal with it, and the object is released when the thread ends. */
// test-case: alone
// test-case: foundation
// test-flags: -DFOUNDATION
#include "root.h"
#include "run-threads.h"
#include "warnings.h"

#ifdef FOUNDATION
@interface NSAutoreleasePool : Root @end
@implementation NSAutoreleasePool
- (void)_ARCCompatibleAutoreleasePool {}
@end
enum { WARNINGS_PER_THREAD = 0 };
#else
enum { WARNINGS_PER_THREAD = 1 };
#endif

static void *with_pool(void *unused UNUSED)
{
	POOL { objc_autorelease([Root new]); }
	return NULL;
}

static void *without_pool(void *unused UNUSED)
{
	for (int i = 0; i < 5; i++) { objc_autorelease([Root new]); with_pool(NULL); }
	return NULL;
}

int main(void)
{
	POOL {
		objc_autorelease([Root new]);
		run_threads(3, with_pool);
		CHECK_EQ(live, 1);
		collect_warnings();
		run_threads(3, without_pool);
		CHECK_EQ(count_warnings("pool"), 3 * WARNINGS_PER_THREAD);
		CHECK_EQ(live, 1);
	}
	CHECK_EQ(live, 0);
	return 0;
}
