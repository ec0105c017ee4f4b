/* @synchronized excludes other threads, and an association made inside it lasts as long as its owner. */
// test-arc: both
#include "root.h"
#include "run-threads.h"

enum { THREADS = 4, ROUNDS = 2000 };
static Root *owner;
static volatile long count;
static char key;

static void *body(void *unused UNUSED)
{
	for (int i = 0; i < ROUNDS; i++) POOL {
		@synchronized (owner) {
			long seen = count;
			objc_setAssociatedObject(owner, &key, AUTORELEASED([Root new]), OBJC_ASSOCIATION_RETAIN);
			count = seen + 1;
		}
		Root *value = objc_getAssociatedObject(owner, &key);
		CHECK_EQ(value->alive, ALIVE);
	}
	return NULL;
}

int main(void)
{
	owner = [Root new];
	run_threads(THREADS, body);
	CHECK_EQ(count, THREADS * ROUNDS);
	CHECK_EQ(live, 2);
	RELEASE(owner);
	CHECK_EQ(live, 0);
	return 0;
}
