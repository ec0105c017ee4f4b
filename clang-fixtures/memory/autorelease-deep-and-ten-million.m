/* Pools nest to any depth and hold any number of objects. Popping one releases just
 * what was added since its push, pools inside it included, once for each autorelease.
 * Authority: clang's ARC specification (objc_autoreleasePoolPush, objc_autoreleasePoolPop). */
// test-matrix: few
#include "root.h"

enum { DEPTH = 100000, OBJECTS = 10000000, BATCH = 10000, REPEATS = 1000000 };
static void *pools[DEPTH];

int main(void)
{
	for (int i = 0; i < DEPTH; i++) {
		pools[i] = objc_autoreleasePoolPush();
		if (i % 2) objc_autorelease([Root new]);
	}
	for (int i = DEPTH - 1; i >= DEPTH / 2; i--) {
		objc_autoreleasePoolPop(pools[i]);
		CHECK_EQ(live, i / 2);
	}
	objc_autoreleasePoolPop(pools[0]);
	CHECK_EQ(live, 0);

	for (int done = 0; done < OBJECTS; done += BATCH) {
		POOL {
			for (int i = 0; i < BATCH; i++) objc_autorelease([Root alloc]);
			CHECK_EQ(live, BATCH);
		}
		CHECK_EQ(live, 0);
	}

	id one = [Root new];
	POOL { for (int i = 0; i < REPEATS; i++) objc_retainAutorelease(one); }
	CHECK_EQ(live, 1);
	objc_release(one);
	CHECK_EQ(live, 0);
	return 0;
}
