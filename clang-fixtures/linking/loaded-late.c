/* The runtime can be loaded by dlopen while threads exist, and closed while one still has a pool. */
// test-link: no-runtime
// test-env: RUNTIME={prefix}/lib/libobjc.so
#include "check.h"
#include <dlfcn.h>
#include <pthread.h>

static pthread_barrier_t step;
static void *runtime;

static void *body(void *unused UNUSED)
{
	pthread_barrier_wait(&step);
	void *(*push)(void) = (void *(*)(void))dlsym(runtime, "objc_autoreleasePoolPush");
	EXPECT(push && push());
	CHECK_EQ(dlclose(runtime), 0);
	return NULL;
}

int main(void)
{
	pthread_t thread;
	pthread_barrier_init(&step, NULL, 2);
	pthread_create(&thread, NULL, body, NULL);
	EXPECT(!dlopen(getenv("RUNTIME"), RTLD_NOW | RTLD_NOLOAD));
	runtime = dlopen(getenv("RUNTIME"), RTLD_NOW);
	if (!runtime) FAIL("%s", dlerror());
	pthread_barrier_wait(&step);
	CHECK_EQ(pthread_join(thread, NULL), 0);
	EXPECT(dlopen(getenv("RUNTIME"), RTLD_NOW | RTLD_NOLOAD));
	return 0;
}
