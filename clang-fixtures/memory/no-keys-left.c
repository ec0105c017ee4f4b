/* A thread's pools are drained at its end even if the program has used up its thread-specific keys,
 * before the runtime was loaded or after. */
// test-link: no-runtime
// test-env: RUNTIME={prefix}/lib/libobjc.so
// test-skip(checked): the checker needs keys of its own
// test-case: before
// test-case: after
#include "check.h"
#include <dlfcn.h>
#include <pthread.h>

static void *runtime, *root;
static int deallocations;

#define CALL(name, ...) ((void *(*)(void *, void *, void *, void *))dlsym(runtime, #name))(__VA_ARGS__)

static void dealloc(void *object) { deallocations++; CALL(object_dispose, object, 0, 0, 0); }

static void *leave_a_pool_open(void *unused)
{
	CALL(objc_autoreleasePoolPush, 0, 0, 0, 0);
	CALL(objc_autorelease, CALL(class_createInstance, root, 0, 0, 0), 0, 0, 0);
	return unused;
}

static void use_every_key(void) { for (pthread_key_t key; !pthread_key_create(&key, NULL);) {} }

int main(int argc UNUSED, char **argv)
{
	if (!strcmp(argv[1], "before")) use_every_key();
	EXPECT(runtime = dlopen(getenv("RUNTIME"), RTLD_NOW));
	use_every_key();
	root = CALL(objc_allocateClassPair, NULL, "Root", 0, 0);
	CALL(class_addMethod, root, CALL(sel_registerName, "dealloc", 0, 0, 0), (void *)dealloc, "v@:");
	CALL(objc_registerClassPair, root, 0, 0, 0);
	for (int i = 1; i <= 3; i++) {
		pthread_t thread;
		CHECK_EQ(pthread_create(&thread, NULL, leave_a_pool_open, NULL), 0);
		CHECK_EQ(pthread_join(thread, NULL), 0);
		CHECK_EQ(deallocations, i);
	}
	return 0;
}
