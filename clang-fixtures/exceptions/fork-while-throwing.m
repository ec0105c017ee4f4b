// A throw looks through the loaded images for a C++ library, and a child must find that list unlocked.
// test-matrix: few
#include <sys/wait.h>

#include "support/faults.h"

static int is_done;

static void throw_and_catch(void)
{
	@try { raise_object(nil); } @catch (id caught) { return; }
	FAIL("nothing was thrown");
}

static void *keep_throwing(UNUSED void *argument)
{
	while (!__atomic_load_n(&is_done, __ATOMIC_RELAXED)) throw_and_catch();
	return NULL;
}

int main(void)
{
	pthread_t thread;
	CHECK_EQ(pthread_create(&thread, NULL, keep_throwing, NULL), 0);
	for (int i = 0; i < 200; i++) {
		pid_t child = fork();
		if (child == 0) {
			alarm(20);
			throw_and_catch();
			_exit(0);
		}
		int status = -1;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
	}
	__atomic_store_n(&is_done, 1, __ATOMIC_RELAXED);
	return pthread_join(thread, NULL);
}
