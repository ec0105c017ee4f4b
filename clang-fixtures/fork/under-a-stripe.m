/* A custom -retain runs under a stripe, and may fork while another thread waits for that stripe and
 * holds a second. The child can use all of the runtime but that second stripe, and is told so. */
// test-matrix: few
// test-stdout: libobjc: another thread was inside the runtime when the process forked
// test-skip(checked): a checker would report the child that aborts
#include "root.h"
#include <objc/objc-abi.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>

enum { FIELD = sizeof(Class) + sizeof(long) };
static id first, second;
static int stage;

static void reach(int next) { __atomic_store_n(&stage, next, __ATOMIC_RELEASE); }
static void await(int wanted) { while (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) < wanted) usleep(100); }
static id read_property(id holder) { return objc_getProperty(holder, NULL, FIELD, YES); }
static id read_association(id holder) { return objc_getAssociatedObject(holder, &stage); }

static int status_of_child(void (*body)(void))
{
	pid_t child = fork();
	if (!child) { body(); _exit(0); }
	int status;
	CHECK_EQ(waitpid(child, &status, 0), child);
	return status;
}

static void do_nothing(void) {}

static void use_the_rest(void)
{
	objc_registerClassPair(objc_allocateClassPair([Root class], "InChild", 0));
	[[objc_getClass("InChild") new] release];
	CHECK_EQ(status_of_child(do_nothing), 0);
}

static void use_the_second_stripe(void)
{
	dup2(STDOUT_FILENO, STDERR_FILENO);
	read_association(second);
}

@interface Forker : Root @end
@implementation Forker
- (id)autorelease { return self; }
- (id)retain
{
	if (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) != 1) return self;
	reach(2);
	await(3);
	CHECK_EQ(status_of_child(use_the_rest), 0);
	int status = status_of_child(use_the_second_stripe);
	EXPECT(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
	return self;
}
@end

@interface Waiter : Root @end
@implementation Waiter
- (id)autorelease { return self; }
- (id)retain
{
	if (__atomic_load_n(&stage, __ATOMIC_ACQUIRE) != 2) return self;
	reach(3);
	EXPECT(read_property(first));
	return self;
}
@end

static void *wait_under_second(void *unused)
{
	await(2);
	EXPECT(read_association(second));
	return unused;
}

int main(void)
{
	first = class_createInstance([Root class], sizeof(id));
	*(id *)((char *)first + FIELD) = [Forker new];
	second = [Root new];
	objc_setAssociatedObject(second, &stage, [Waiter new], OBJC_ASSOCIATION_RETAIN);
	pthread_t thread;
	CHECK_EQ(pthread_create(&thread, NULL, wait_under_second, NULL), 0);
	reach(1);
	EXPECT(read_property(first));
	pthread_join(thread, NULL);
	CHECK_EQ(stage, 3);
	return 0;
}
