/* While one thread runs +initialize, a message from another thread to that class
 * or to one of its instances waits until it has returned, even where the first
 * thread has already sent the same message. The method runs once.
 * Authority: Apple's documentation of +initialize, and Apple's runtime for instances. */
// test-needs: clang
#include "root.h"
#include "run-threads.h"

static _Atomic int started, finished, runs;
static id early;

@interface Slow : Root
+ (int)finished;
- (int)finished;
@end
@implementation Slow
+ (void)initialize
{
	runs++;
	early = [self new];
	for (int i = 0; i < 100; i++) { [self finished]; [early finished]; }
	started = 1;
	usleep(100000); /* Only gives the other threads their chance to run ahead. */
	finished = 1;
}
+ (int)finished { return finished; }
- (int)finished { return finished; }
@end

static void *body(void *arg)
{
	long index = (long)arg;
	if (index >= 2) while (!started) sched_yield();
	if (index < 4) CHECK_EQ([Slow finished], 1);
	else CHECK_EQ([early finished], 1);
	return NULL;
}

int main(void)
{
	run_threads(6, body);
	CHECK_EQ(runs, 1);
	return 0;
}
