/* fork handlers that were registered before the runtime's may use the runtime, and may wait for a mutex
 * whose holder is using it. The child is sound either way, though another thread never stops. */
// test-matrix: few
// test-skip(checked): with a checker's malloc, the child of a stalled fork may find a lock lost
// test-case: use-the-runtime
// test-case: take-a-mutex
#include "root.h"
#include <pthread.h>
#include <sys/wait.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int takes_mutex, is_done, handlers_run;
static id object;

static int answer(id self UNUSED, SEL selector UNUSED) { return 42; }

/* Takes a stripe, the runtime lock and the selectors' lock, and allocates under them. */
static void use_runtime(const char *prefix, int number)
{
	id weak = nil;
	objc_storeWeak(&weak, object);
	objc_setAssociatedObject(object, prefix, object, OBJC_ASSOCIATION_ASSIGN);
	objc_storeWeak(&weak, nil);
	char name[32];
	snprintf(name, sizeof name, "%s%d", prefix, number % 1000);
	SEL selector = sel_registerName(name);
	class_addMethod([Root class], selector, (IMP)(void *)answer, "i16@0:8");
	CHECK_EQ(((int (*)(id, SEL))(void *)objc_msg_lookup(object, selector))(object, selector), 42);
	EXPECT(class_getImageName([Root class]));
}

static void prepare(void)
{
	if (takes_mutex) pthread_mutex_lock(&mutex);
	use_runtime("prepare", handlers_run++);
}

static void finish(void)
{
	use_runtime("finish", handlers_run++);
	if (takes_mutex) pthread_mutex_unlock(&mutex);
}

static void register_handlers(void) { pthread_atfork(prepare, finish, finish); }
__attribute__((used, section(".preinit_array"))) static void (*before_libraries)(void) = register_handlers;

static void *work_under_mutex(void *unused)
{
	for (int i = 0; !__atomic_load_n(&is_done, __ATOMIC_RELAXED); i++) {
		pthread_mutex_lock(&mutex);
		usleep(200);
		for (int j = 0; j < 20; j++) use_runtime("locked", i + j);
		pthread_mutex_unlock(&mutex);
		usleep(200);
	}
	return unused;
}

static void *work_freely(void *unused)
{
	for (int i = 0; !__atomic_load_n(&is_done, __ATOMIC_RELAXED); i++) use_runtime("free", i);
	return unused;
}

int main(int argc UNUSED, char **argv)
{
	takes_mutex = !strcmp(argv[1], "take-a-mutex");
	object = [Root new];
	pthread_t threads[2];
	CHECK_EQ(pthread_create(&threads[0], NULL, work_under_mutex, NULL), 0);
	CHECK_EQ(pthread_create(&threads[1], NULL, work_freely, NULL), 0);
	for (int i = 1; i <= 40; i++) {
		usleep(300);
		pid_t child = fork();
		CHECK_EQ(handlers_run, 2 * i);
		if (!child) { use_runtime("child", i); _exit(0); }
		int status;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
	}
	__atomic_store_n(&is_done, 1, __ATOMIC_RELAXED);
	for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
	return 0;
}
