/* Answers each line of its input with a line, after doing what it says. */
#include "check.h"
#include <limits.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

static Class Kept, Lost, Cyclic, ChildCyclic;
static id volatile kept;

static Class new_class(const char *name)
{
	Class class = objc_allocateClassPair((Class)objc_getClass("NSObject"), name, 0);
	objc_registerClassPair(class);
	return class;
}

static void lose(void) { for (int i = 0; i < 3; i++) class_createInstance(Lost, 0); }

static void make_cycle(Class class)
{
	id object = class_createInstance(class, 0);
	objc_setAssociatedObject(object, &Kept, object, OBJC_ASSOCIATION_RETAIN);
	objc_release(object);
}

static void wipe_stack(void)
{
	volatile char room[1 << 14];
	for (size_t i = 0; i < sizeof room; i++) room[i] = 0;
}

static void exit_with_7(int signal UNUSED) { exit(7); }

static void (*replaced)(int);

static void chain_or_die(int number)
{
	if (replaced != SIG_DFL) return replaced(number);
	signal(number, SIG_DFL);
	raise(number);
}

static void handle_if_default(void)
{
	struct sigaction action;
	EXPECT(!sigaction(SIGTERM, NULL, &action));
	if (action.sa_handler == SIG_DFL) signal(SIGTERM, exit_with_7);
}

static void *kill_process(void *unused UNUSED)
{
	kill(getpid(), SIGTERM);
	abort();
}

static void vfork_and_die(void)
{
	if (!vfork()) raise(SIGTERM), _exit(1);
	int status;
	EXPECT(wait(&status) > 0 && WTERMSIG(status) == SIGTERM);
}

static char bulk[1 << 20];
static int ends[2];

static void *write_bulk(void *unused UNUSED)
{
	CHECK_EQ(write(ends[1], bulk, sizeof bulk), sizeof bulk);
	return NULL;
}

static void start_writer(void)
{
	pthread_t thread;
	EXPECT(!pipe(ends) && !pthread_create(&thread, NULL, write_bulk, NULL));
	usleep(200000);
}

static void read_bulk(void)
{
	char part[4096];
	for (size_t total = 0; total < sizeof bulk;) total += read(ends[0], part, sizeof part);
}

static void *exit_from_thread(void *unused UNUSED) { exit(5); }

static void *use_freed_object(void *unused UNUSED)
{
	id object = class_createInstance(Kept, 0);
	objc_release(object);
	return objc_retain(object);
}

static void on_smallest_stack(void *(*run)(void *))
{
	pthread_attr_t attributes;
	pthread_t thread;
	pthread_attr_init(&attributes);
	EXPECT(!pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN));
	EXPECT(!pthread_create(&thread, &attributes, run, NULL) && !pthread_join(thread, NULL));
}

static void fork_a_cycle(void)
{
	pid_t child = fork();
	if (!child) {
		close(STDIN_FILENO);
		make_cycle(ChildCyclic);
		exit(0);
	}
	int status;
	EXPECT(wait(&status) == child && status == 0);
}

int main(void)
{
	Kept = new_class("Kept"), Lost = new_class("Lost");
	Cyclic = new_class("Cyclic"), ChildCyclic = new_class("ChildCyclic");
	kept = class_createInstance(Kept, 0);
	char line[32];
	while (scanf("%31s", line) == 1) {
		if (!strcmp(line, "lose")) lose();
		if (!strcmp(line, "cycle")) make_cycle(Cyclic);
		if (!strcmp(line, "fork")) fork_a_cycle();
		if (!strcmp(line, "handle")) signal(SIGTERM, exit_with_7);
		if (!strcmp(line, "handle-if-default")) handle_if_default();
		if (!strcmp(line, "chain")) replaced = signal(SIGTERM, chain_or_die);
		if (!strcmp(line, "set-default")) EXPECT(signal(SIGTERM, SIG_DFL) == SIG_DFL);
		if (!strcmp(line, "set-default-strictly")) EXPECT(__sysv_signal(SIGTERM, SIG_DFL) == SIG_DFL);
		if (!strcmp(line, "kill-from-thread")) on_smallest_stack(kill_process);
		if (!strcmp(line, "vfork-and-die")) vfork_and_die();
		if (!strcmp(line, "write")) start_writer();
		if (!strcmp(line, "read")) read_bulk();
		if (!strcmp(line, "drop-root")) EXPECT(!setgid(65534) && !setuid(65534));
		if (!strcmp(line, "small-exit")) on_smallest_stack(exit_from_thread);
		if (!strcmp(line, "small-zombie")) on_smallest_stack(use_freed_object);
		if (!strcmp(line, "no-children")) EXPECT(waitpid(-1, NULL, WNOHANG | __WALL) == -1);
		wipe_stack();
		puts("done");
		fflush(stdout);
		/* No signal restarts this call, so a report must not come with one. */
		if (!strcmp(line, "poll")) EXPECT(poll(&(struct pollfd){.events = POLLIN}, 1, 30000) == 1);
		if (!strcmp(line, "churn")) for (;;) objc_release(class_createInstance(Kept, 0)), free(strdup(line));
	}
	return 0;
}
