/* fork goes ahead although some thread that holds a runtime lock is always waiting for the CPU. */
// test-matrix: few
// test-flags: -D_GNU_SOURCE
#include "check.h"
#include <objc/objc-abi.h>
#include <pthread.h>
#include <sys/wait.h>

enum { THREADS = 16, SIZE = 1 << 14 };

static pthread_barrier_t start;
static char ivars[THREADS][SIZE];

static void *copy_for_ever(void *ivar)
{
	static const char value[SIZE];
	pthread_barrier_wait(&start);
	for (;;) objc_setPropertyStruct(ivar, value, SIZE, YES, NO);
	return NULL;
}

int main(void)
{
	cpu_set_t one;
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	CHECK_EQ(sched_setaffinity(0, sizeof one, &one), 0);

	pthread_t thread;
	pthread_barrier_init(&start, NULL, THREADS + 1);
	for (int i = 0; i < THREADS; i++) CHECK_EQ(pthread_create(&thread, NULL, copy_for_ever, ivars[i]), 0);
	pthread_barrier_wait(&start);
	usleep(300000);

	pid_t child = fork();
	if (!child) {
		for (int i = 0; i < THREADS; i++) objc_setPropertyStruct(ivars[i], "", 1, YES, NO);
		_exit(0);
	}
	int status;
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	_exit(0);
}
