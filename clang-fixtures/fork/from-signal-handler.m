/* A signal handler can fork a child that only exits, as crash reporters do, wherever it interrupts the
 * runtime, and while other threads wait for the locks that it interrupted. */
// test-matrix: few
// test-skip(checked|diagnosed): these allocate all the time, and glibc's fork cannot interrupt malloc
// test-case: alone
// test-case: threaded
#include "root.h"
#include <objc/objc-abi.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>

enum { FORKS = 100, NAMES = 1000, THREADS = 2 };

static SEL names[NAMES];
static int forks;
static id owner;

/* Its -retain runs under a stripe, and takes the runtime lock there. */
@interface Nested : Root @end
@implementation Nested
- (id)retain { class_getVersion([Root class]); class_getInstanceMethod([Root class], names[0]); return self; }
- (void)release {}
- (id)autorelease { return self; }
@end

static void fork_a_child(int signal UNUSED)
{
	int saved = errno, status;
	pid_t child = fork();
	if (!child) _exit(0);
	if (waitpid(child, &status, 0) != child || status) _exit(1);
	if (__atomic_add_fetch(&forks, 1, __ATOMIC_RELAXED) < FORKS)
		setitimer(ITIMER_REAL, &(struct itimerval){ .it_value = { 0, 500 } }, NULL);
	errno = saved;
}

/* None of this allocates after its first time. */
static void use_runtime(unsigned turn)
{
	EXPECT(!class_getInstanceMethod([Root class], names[turn % NAMES]));
	EXPECT(class_getImageName([Root class]));
	EXPECT(objc_getProperty(owner, NULL, sizeof(Class) + sizeof(long), YES) == nil);
	@synchronized (owner) {}
}

static void *compete(void *holder)
{
	for (unsigned i = 0; __atomic_load_n(&forks, __ATOMIC_RELAXED) < FORKS; i++) {
		POOL { EXPECT(objc_getProperty(holder, NULL, sizeof(Class) + sizeof(long), YES)); }
		use_runtime(i);
	}
	return NULL;
}

int main(int argc UNUSED, char **argv)
{
	for (int i = 0; i < NAMES; i++) {
		char name[32];
		snprintf(name, sizeof name, "name%d", i);
		names[i] = sel_registerName(name);
	}
	owner = class_createInstance([Root class], sizeof(id));
	id holder = class_createInstance([Root class], sizeof(id));
	*(id *)((char *)holder + sizeof(Class) + sizeof(long)) = [Nested new];
	for (unsigned i = 0; i < NAMES; i++) use_runtime(i);

	int count = strcmp(argv[1], "threaded") ? 0 : THREADS;
	pthread_t threads[THREADS];
	sigset_t alarm;
	sigemptyset(&alarm);
	sigaddset(&alarm, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarm, NULL);
	for (int i = 0; i < count; i++) CHECK_EQ(pthread_create(&threads[i], NULL, compete, holder), 0);
	pthread_sigmask(SIG_UNBLOCK, &alarm, NULL);

	signal(SIGALRM, fork_a_child);
	raise(SIGALRM);
	for (unsigned i = 0; __atomic_load_n(&forks, __ATOMIC_RELAXED) < FORKS; i++) use_runtime(i);
	for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
	return 0;
}
