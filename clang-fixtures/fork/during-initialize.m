/* In a child, a class whose +initialize was running on a thread that the fork left behind stops the
 * program with a message. The forking thread's own +initialize goes on, and other classes work. */
// test-stderr: Interrupted
// test-stderr: fork
#include "root.h"
#include "run-threads.h"
#include <signal.h>
#include <sys/wait.h>

static int started, forked;

static void announce(int *flag) { __atomic_store_n(flag, 1, __ATOMIC_RELAXED); }
static void await(int *flag) { while (!__atomic_load_n(flag, __ATOMIC_RELAXED)) sched_yield(); }
static pid_t child;

@interface Interrupted : Root @end
@implementation Interrupted
+ (void)initialize { announce(&started); await(&forked); }
@end

@interface Forking : Root @end
@implementation Forking
+ (void)initialize { child = fork(); }
@end

@interface Untouched : Root @end
@implementation Untouched @end

static void *initialize_slowly(void *unused UNUSED) { return [Interrupted class]; }

int main(void)
{
	pthread_t thread;
	int progress[2], status;
	CHECK_EQ(pipe(progress), 0);
	pthread_create(&thread, NULL, initialize_slowly, NULL);
	await(&started);

	[Forking class];
	if (!child) {
		EXPECT([Forking new] && [Untouched new]);
		CHECK_EQ(write(progress[1], "", 1), 1);
		[Interrupted class];
		_exit(0);
	}
	announce(&forked);
	close(progress[1]);
	CHECK_EQ(read(progress[0], &status, 1), 1);
	CHECK_EQ(waitpid(child, &status, 0), child);
	EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
	pthread_join(thread, NULL);
	EXPECT([Interrupted new]);
	return 0;
}
