/* With everything on, threads make and drop objects while another searches for cycles and forks. */
// test-matrix: few
// test-env: OBJC_DIAGNOSTICS=leaks,zombies,check,quiet,error-exitcode=3
#include "root.h"
#include <objc/diagnostics.h>
#include <pthread.h>
#include <sys/wait.h>

@interface Pair : Root
@property(strong) id partner;
@property(copy) id (^getter)(void);
@end
@implementation Pair
@end

static _Atomic int is_done;

static void make_one(void)
{
	@autoreleasepool {
		Pair *first = [Pair new], *second = [Pair new];
		__weak id weak = first;
		first.getter = ^{ return second; };
		second.getter = ^{ return weak; };
		objc_setAssociatedObject(first, &is_done, second, OBJC_ASSOCIATION_RETAIN);
		EXPECT(first.getter() == second);
	}
}

static void *churn(void *unused UNUSED)
{
	while (!is_done) make_one();
	return NULL;
}

int main(void)
{
	make_one();
	pthread_t threads[2];
	for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, churn, NULL);
	for (int round = 0; round < 10; round++) {
		for (int i = 0; i < 10; i++) CHECK_EQ(objc_diagnostics_count_cycles(), 0);
		pid_t child = fork();
		if (!child) {
			make_one();
			exit(0);
		}
		int status;
		EXPECT(waitpid(child, &status, 0) == child && status == 0);
	}
	is_done = 1;
	for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
	CHECK_EQ(objc_diagnostics_count_live(NULL), 0);
	return 0;
}
