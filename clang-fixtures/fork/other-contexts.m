/* What a signal handler, a fiber and a thread made by a raw clone are promised. */
// test-matrix: few
// test-skip(checked|diagnosed): these take the slow path for every send, or do not follow a change of stack
// test-case: signal-handler
// test-case: fibers
// test-case: raw-clone
#define _GNU_SOURCE
#include "root.h"
#include <sched.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

@interface Root (Answering)
- (int)answer;
@end
@implementation Root (Answering)
- (int)answer { return 42; }
@end

static Root *shared;
static int progress;
static char stacks[2][256 * 1024] __attribute__((aligned(16)));

static int steps_taken(void) { return __atomic_load_n(&progress, __ATOMIC_ACQUIRE); }
static void take_step(void) { __atomic_add_fetch(&progress, 1, __ATOMIC_RELEASE); }

/* Takes locks, changes counts, and outgrows the cache that the other context reads. */
static void keep_runtime_busy(int until)
{
	for (unsigned i = 0; steps_taken() < until; i++) {
		char name[32];
		snprintf(name, sizeof name, "name%u", i % 4096);
		EXPECT(!class_respondsToSelector([Root class], sel_registerName(name)));
		class_getVersion([Root class]);
		objc_release(objc_retain(shared));
		[[Root new] release];
	}
}

static void on_alarm(int signal UNUSED)
{
	if ([objc_retain(shared) answer] != 42) _exit(1);
	objc_release(shared);
	take_step();
}

static void signal_handler(void)
{
	on_alarm(0);
	signal(SIGALRM, on_alarm);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
	keep_runtime_busy(500);
	signal(SIGALRM, SIG_IGN);
}

static ucontext_t scheduler, contexts[2];

static void fiber(int index)
{
	for (int i = 0; i < 10; i++) {
		id kept = [Root new], weak;
		objc_initWeak(&weak, kept);
		POOL {
			@try { @throw [[Root new] autorelease]; } @catch (Root *thrown) { CHECK_EQ([thrown answer], 42); }
			@synchronized (shared) { take_step(); }
		}
		swapcontext(&contexts[index], &scheduler);
		POOL { EXPECT(objc_loadWeak(&weak) == kept); }
		[kept release];
		EXPECT(!objc_loadWeakRetained(&weak));
		objc_destroyWeak(&weak);
	}
}

static void fibers(void)
{
	for (int i = 0; i < 2; i++) {
		getcontext(&contexts[i]);
		contexts[i].uc_stack = (stack_t){ .ss_sp = stacks[i], .ss_size = sizeof stacks[i] };
		contexts[i].uc_link = &scheduler;
		makecontext(&contexts[i], (void (*)(void))fiber, 1, i);
	}
	static int turn;
	for (turn = 0; turn < 22; turn++) swapcontext(&scheduler, &contexts[turn % 2]);
	CHECK_EQ(steps_taken(), 20);
}

enum { SENDS = 1000000 };

static int send_cached_messages(void *unused UNUSED)
{
	for (int i = 0; i < SENDS; i++) {
		if ([shared answer] != 42) _exit(1);
		take_step();
	}
	return 0;
}

static void raw_clone(void)
{
	int flags = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM;
	EXPECT(clone(send_cached_messages, stacks[0] + sizeof stacks[0], flags, NULL) > 0);
	keep_runtime_busy(SENDS);
}

int main(int argc UNUSED, char **argv)
{
	shared = [Root new];
	CHECK_EQ([shared answer], 42);
	if (!strcmp(argv[1], "signal-handler")) signal_handler();
	if (!strcmp(argv[1], "fibers")) fibers();
	if (!strcmp(argv[1], "raw-clone")) raw_clone();
	CHECK_EQ(live, 1);
	[shared release];
	CHECK_EQ(live, 0);
	return 0;
}
