/* Every object is its own lock: holding thousands does not keep another thread from
 * locking others. Authority: Apple's documentation of @synchronized.
 * Budget (this project's own): an object that was once locked and is then messaged
 * costs at most 512 bytes more than one that never was. */
// test-skip(checked): it measures memory, which a checker adds to
#include "resident.h"
#include "root.h"
#include "run-threads.h"

enum { N = 20000, HELD = 2000 };
static id objects[N];

@interface Item : Root @end
@implementation Item
- (int)answer { return 42; }
@end

static void *lock_the_rest(void *arg UNUSED)
{
	for (int i = HELD; i < N; i++) @synchronized (objects[i]) { CHECK_EQ([objects[i] answer], 42); }
	return NULL;
}

static void hold(int i)
{
	if (i == HELD) run_threads(1, lock_the_rest);
	else @synchronized (objects[i]) { hold(i + 1); }
}

int main(void)
{
	for (int i = 0; i < N; i++) objects[i] = [Item new];
	long before = resident_kib();
	hold(0);
	long each = (resident_kib() - before) * 1024 / N;
	for (int i = N; i--;) [objects[i] release];
	CHECK_EQ(live, 0);
	CHECK(each <= 512, "%ld bytes for each object", each);
	return 0;
}
