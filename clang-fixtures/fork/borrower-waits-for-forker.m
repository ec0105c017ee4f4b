/* A fork from under one stripe still finishes if, while it is delayed, another thread borrows a second
 * stripe and there waits for the first. */
// test-matrix: few
// test-timeout: 20
#include "root.h"
#include <objc/objc-abi.h>
#include <pthread.h>
#include <sys/wait.h>

enum { FIELD = sizeof(Class) + sizeof(long) };
enum { STARTED = 1, FORKING, BORROWED };
static id first, second;
static int stage;

static int current_stage(void) { return __atomic_load_n(&stage, __ATOMIC_ACQUIRE); }
static void reach(int next) { __atomic_store_n(&stage, next, __ATOMIC_RELEASE); }
static void await(int wanted) { while (current_stage() < wanted) usleep(100); }
static id read_property(void) { return objc_getProperty(first, NULL, FIELD, YES); }

/* Registered before the runtime's handler, so it runs after it. */
static void delay_fork(void)
{
	reach(FORKING);
	await(BORROWED);
}

static void register_handler(void) { pthread_atfork(delay_fork, NULL, NULL); }
__attribute__((used, section(".preinit_array"))) static void (*before_libraries)(void) = register_handler;

@interface Forker : Root @end
@implementation Forker
- (id)autorelease { return self; }
- (id)retain
{
	if (current_stage() != STARTED) return self;
	pid_t child = fork();
	if (!child) _exit(0);
	int status;
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	return self;
}
@end

@interface Borrower : Root @end
@implementation Borrower
- (id)autorelease { return self; }
- (id)retain
{
	if (current_stage() != FORKING) return self;
	reach(BORROWED);
	EXPECT(read_property());
	return self;
}
@end

static void *borrow_second(void *unused)
{
	await(FORKING);
	EXPECT(objc_getAssociatedObject(second, &stage));
	return unused;
}

int main(void)
{
	first = class_createInstance([Root class], sizeof(id));
	*(id *)((char *)first + FIELD) = [Forker new];
	second = [Root new];
	objc_setAssociatedObject(second, &stage, [Borrower new], OBJC_ASSOCIATION_RETAIN);
	pthread_t thread;
	CHECK_EQ(pthread_create(&thread, NULL, borrow_second, NULL), 0);
	reach(STARTED);
	EXPECT(read_property());
	pthread_join(thread, NULL);
	CHECK_EQ(stage, BORROWED);
	return 0;
}
