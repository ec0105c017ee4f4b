#ifndef TEST_RUN_THREADS_H
#define TEST_RUN_THREADS_H

#include "check.h"
#include <pthread.h>
#include <sched.h>

/* Runs body(0) ... body(count - 1) on a thread each, and waits for them all. */
static inline void run_threads(long count, void *(*body)(void *))
{
	pthread_t threads[16];
	for (long i = 0; i < count; i++) CHECK_EQ(pthread_create(&threads[i], NULL, body, (void *)i), 0);
	for (long i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

#endif
