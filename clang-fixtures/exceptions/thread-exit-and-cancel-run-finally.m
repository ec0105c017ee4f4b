/* pthread_exit and cancellation unwind the thread's stack: cleanups and @finally
 * blocks run, @synchronized lets go, no handler for objects is entered, and the
 * thread ends with the right result. Authority: the Itanium exception ABI (forced
 * unwinding), which the GNU C library uses for both. */
// Under the gcc ABI only objects enter clang's @finally; exceptions/thread-exit.m covers that ABI.
// test-needs: clang !gcc-abi
#include "root.h"
#include "run-threads.h"

static id lock;
static _Atomic int finals, cleanups, waiting;
static void count_cleanup(int *unused UNUSED) { cleanups++; }

__attribute__((noinline)) static void stop(void *by_cancel)
{
	if (!by_cancel) pthread_exit(&lock);
	waiting = 1;
	for (;;) pause();
}

__attribute__((noinline)) static void inner(void *by_cancel)
{
	@try {
		__attribute__((cleanup(count_cleanup))) int guard UNUSED = 0;
		@synchronized (lock) { stop(by_cancel); }
	}
	@catch (id e) { CHECK(0, "a handler for objects was entered"); }
	@finally { finals++; }
}

static void *body(void *by_cancel)
{
	@try { inner(by_cancel); } @finally { finals++; }
	return NULL;
}

int main(void)
{
	lock = [Root new];
	for (long by_cancel = 0; by_cancel < 2; by_cancel++) {
		pthread_t thread;
		void *result;
		pthread_create(&thread, NULL, body, (void *)by_cancel);
		if (by_cancel) { while (!waiting) sched_yield(); pthread_cancel(thread); }
		pthread_join(thread, &result);
		CHECK_EQ(result, by_cancel ? PTHREAD_CANCELED : (void *)&lock);
		CHECK_EQ(cleanups, by_cancel + 1);
		CHECK_EQ(finals, 2 * (by_cancel + 1));
		@synchronized (lock) {}
	}
	return 0;
}
