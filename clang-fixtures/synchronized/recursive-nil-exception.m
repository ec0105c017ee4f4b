/* @synchronized is a recursive lock for each object or class, does nothing for nil,
 * and is let go when an exception or a return leaves the block. Threads that meet
 * on an object never locked before still exclude each other.
 * Authority: Apple's documentation of @synchronized. */
#include "root.h"
#include "run-threads.h"

enum { FRESH = 2000, THREADS = 4 };
static id lock, fresh[FRESH];
static volatile long counts[FRESH], class_count;

static int descend(int depth)
{
	@synchronized (lock) { return depth ? descend(depth - 1) + 1 : 0; }
}

static void bump(volatile long *n)
{
	long seen = *n;
	for (volatile int i = 0; i < 50; i++) {}
	*n = seen + 1;
}

static void *body(void *arg UNUSED)
{
	CHECK_EQ(descend(10), 10);
	for (int i = 0; i < FRESH; i++) {
		for (int j = 0; j < 10; j++) @synchronized (fresh[i]) { bump(&counts[i]); }
		@synchronized ([Root class]) { bump(&class_count); }
	}
	return NULL;
}

int main(void)
{
	lock = [Root new];
	CHECK_EQ(descend(5000), 5000);

	int ran = 0;
	id volatile nothing = nil;
	@synchronized (nothing) { ran++; }
	@try {
		@synchronized (lock) { @synchronized (lock) { @throw lock; } }
	} @catch (id e) { ran++; }
	CHECK_EQ(ran, 2);
	CHECK_EQ(object_getClass(lock), [Root class]);

	for (int i = 0; i < FRESH; i++) fresh[i] = [Root new];
	run_threads(THREADS, body);
	for (int i = 0; i < FRESH; i++) CHECK_EQ(counts[i], 10 * THREADS);
	CHECK_EQ(class_count, FRESH * THREADS);
	return 0;
}
