/* Two libraries that need each other, a third that needs both, and a program that links or opens them. */
#include "check.h"
#include <dlfcn.h>
#include <objc/runtime.h>
#include <pthread.h>

#define ROOT_CLASS(Name) __attribute__((objc_root_class)) @interface Name { Class isa; } @end

#if defined LEFT || defined RIGHT
/* Counts the libraries that have begun to register, and not yet run their own constructor. */
int starting;
static void begin(void) { CHECK_EQ(starting++, 0); }
__attribute__((constructor)) static void finish(void) { starting--; }
__attribute__((used, section(".init_array.00001"))) static void (*first)(void) = begin;
#endif

#if defined LEFT
ROOT_CLASS(Left)
@implementation Left
+ (int)answer { return 1; }
@end
#elif defined RIGHT
ROOT_CLASS(Right)
@implementation Right
+ (int)answer { return 2; }
@end
#elif !defined TOP
@protocol Answering
+ (int)answer;
@end

static void check_classes(void)
{
	CHECK_EQ([(Class<Answering>)objc_lookUpClass("Left") answer], 1);
	CHECK_EQ([(Class<Answering>)objc_lookUpClass("Right") answer], 2);
}

static void *open_and_close(void *unused)
{
	void *top = dlopen("libtop.so", RTLD_NOW);
	if (!top) FAIL("%s", dlerror());
	CHECK_EQ(dlclose(top), 0);
	return unused;
}

/* The main thread's thread-local destructors have run by now. */
static void at_exit(void)
{
	open_and_close(NULL);
	check_classes();
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "other-thread")) {
		pthread_t thread;
		CHECK_EQ(pthread_create(&thread, NULL, open_and_close, NULL), 0);
		pthread_join(thread, NULL);
	}
	if (argc > 1) open_and_close(NULL);
	check_classes();
	atexit(at_exit);
	return 0;
}
#endif
