// pthread_exit and cancellation run cleanups and @finally, leave @synchronized, enter no handler
// for objects, and end the thread with the right result.
#include <semaphore.h>

#include "support/faults.h"

#if CLANG_GCC_ABI
#define FINALLY ""
#else
#define FINALLY "f"
#endif

static id lock;
static sem_t waiting;
static char steps[16];

static void count_cleanup(UNUSED int *variable) { strcat(steps, "c"); }

NOINLINE static void stop(void *by_cancel)
{
	if (!by_cancel) pthread_exit(&lock);
	sem_post(&waiting);
	for (;;) pause();
}

HOLDS_CLEANUPS void lock_and_stop(void *by_cancel)
{
	__attribute__((cleanup(count_cleanup))) UNUSED int variable = 0;
	@synchronized (lock) { stop(by_cancel); }
}

NOINLINE static void inner(void *by_cancel)
{
	@try { lock_and_stop(by_cancel); }
	@catch (Root *caught) { FAIL("a handler for a class was entered"); }
	@catch (id caught) { FAIL("a handler for id was entered"); }
	@finally { strcat(steps, "f"); }
}

static void *twice_through_finally(void *by_cancel)
{
	@try { inner(by_cancel); } @finally { strcat(steps, "f"); }
	return NULL;
}

#ifndef __cplusplus
static void *from_a_handler(void *by_cancel)
{
	@try { raise_object(lock); } @catch (id caught) { twice_through_finally(by_cancel); }
	return NULL;
}
#endif

static void check_stopping(void *(*body)(void *))
{
	CHECK_EQ(run_thread(body, NULL), &lock);

	pthread_t thread;
	void *result;
	CHECK_EQ(pthread_create(&thread, NULL, body, &waiting), 0);
	sem_wait(&waiting);
	pthread_cancel(thread);
	pthread_join(thread, &result);
	CHECK_EQ(result, PTHREAD_CANCELED);

	CHECK_STR(steps, "c" FINALLY FINALLY "c" FINALLY FINALLY);
	check_unlocked(lock);
	CHECK_EQ(((Root *)lock)->owners, 1);
	steps[0] = 0;
}

int main(void)
{
	lock = [Root new];
	sem_init(&waiting, 0, 0);
	check_stopping(twice_through_finally);
#ifndef __cplusplus
	// The C++ libraries end the program if that happens while they hold another exception.
	check_stopping(from_a_handler);
#endif
	return 0;
}
