// The threads, mutexes and condition variables of <objc/thr.h>.
// test-case: detached
// test-case: added
#include "check.h"
#include <objc/thr.h>
#include <pthread.h>

enum { THREADS = 4, ROUNDS = 5000 };

static objc_mutex_t mutex;
static objc_condition_t changed;
static int callbacks, started, may_go, counter, finished;

static void count_callback(void) { __atomic_add_fetch(&callbacks, 1, __ATOMIC_RELAXED); }

static void finish(UNUSED int *scope)
{
	objc_mutex_lock(mutex);
	finished++;
	CHECK_EQ(objc_condition_broadcast(changed), 0);
	objc_mutex_unlock(mutex);
}

static void work(id self, UNUSED SEL name, id argument)
{
	int scope __attribute__((cleanup(finish))) = 0;
	EXPECT(argument == self);
	EXPECT(objc_thread_get_data() == NULL);
	CHECK_EQ(objc_thread_set_data(&scope), 0);
	CHECK_EQ(objc_mutex_unlock(mutex), -1);

	CHECK_EQ(objc_mutex_lock(mutex), 1);
	started++;
	objc_condition_broadcast(changed);
	while (!may_go) CHECK_EQ(objc_condition_wait(changed, mutex), 0);
	EXPECT(mutex->owner == objc_thread_id());
	CHECK_EQ(objc_mutex_unlock(mutex), 0);

	for (int i = 0; i < ROUNDS; i++) {
		objc_mutex_lock(mutex);
		counter++;
		objc_mutex_unlock(mutex);
		if (i % 1000 == 0) objc_thread_yield();
	}
	EXPECT(objc_thread_get_data() == &scope);
	objc_thread_exit();
	FAIL("objc_thread_exit returned");
}

static void detached_threads(void)
{
	SEL name = sel_registerName("work:");
	Class worker = objc_allocateClassPair(Nil, "Worker", 0);
	class_addMethod(worker, name, (IMP)(void (*)(void))work, "v@:@");
	objc_registerClassPair(worker);
	id object = class_createInstance(worker, 0);

	EXPECT(objc_thread_detach(name, nil, nil) == NULL);
	objc_mutex_lock(mutex);
	for (int i = 0; i < THREADS; i++) {
		objc_thread_t thread = objc_thread_detach(name, object, object);
		EXPECT(thread && thread != objc_thread_id());
	}
	while (started < THREADS) objc_condition_wait(changed, mutex);
	may_go = 1;
	objc_condition_broadcast(changed);
	while (finished < THREADS) objc_condition_wait(changed, mutex);
	CHECK_EQ(counter, THREADS * ROUNDS);
	objc_mutex_unlock(mutex);
}

static void *contend(UNUSED void *unused)
{
	CHECK_EQ(objc_mutex_trylock(mutex), -1);
	CHECK_EQ(objc_mutex_unlock(mutex), -1);
	CHECK_EQ(objc_condition_wait(changed, mutex), -1);
	return NULL;
}

static void recursion(void)
{
	CHECK_EQ(objc_condition_wait(changed, mutex), -1);
	CHECK_EQ(objc_mutex_trylock(mutex), 1);
	CHECK_EQ(objc_mutex_lock(mutex), 2);
	CHECK_EQ(mutex->depth, 2);
	CHECK_EQ(objc_condition_wait(changed, mutex), -1);

	pthread_t thread;
	pthread_create(&thread, NULL, contend, NULL);
	pthread_join(thread, NULL);

	CHECK_EQ(objc_mutex_unlock(mutex), 1);
	CHECK_EQ(objc_mutex_unlock(mutex), 0);
	EXPECT(mutex->owner == NULL);
	CHECK_EQ(objc_mutex_unlock(mutex), -1);
}

static int waiting;

static void unlock_after_cancel(UNUSED void *unused) { CHECK_EQ(objc_mutex_unlock(mutex), 0); }

static void *wait_for_ever(UNUSED void *unused)
{
	objc_mutex_lock(mutex);
	pthread_cleanup_push(unlock_after_cancel, NULL);
	waiting = 1;
	CHECK_EQ(objc_condition_signal(changed), 0);
	for (;;) objc_condition_wait(changed, mutex);
	pthread_cleanup_pop(0);
	return NULL;
}

static void cancelled_wait(void)
{
	pthread_t thread;
	objc_mutex_lock(mutex);
	pthread_create(&thread, NULL, wait_for_ever, NULL);
	while (!waiting) objc_condition_wait(changed, mutex);
	objc_mutex_unlock(mutex);
	pthread_cancel(thread);
	pthread_join(thread, NULL);
}

int main(int argc, char **argv)
{
	int added = argc == 2 && !strcmp(argv[1], "added");
	mutex = objc_mutex_allocate();
	changed = objc_condition_allocate();
	EXPECT(objc_set_thread_callback(count_callback) == NULL);
	if (added) {
		objc_thread_add();
		objc_thread_remove();
	}

	CHECK_EQ(objc_thread_set_data(&added), 0);
	detached_threads();
	CHECK_EQ(objc_thread_get_data(), &added);
	CHECK_EQ(callbacks, added ? 0 : 1);
	EXPECT(objc_set_thread_callback(NULL) == count_callback);
	recursion();
	cancelled_wait();

	// The default scheduling policy has a single priority.
	CHECK_EQ(objc_thread_set_priority(OBJC_THREAD_INTERACTIVE_PRIORITY), 0);
	CHECK_EQ(objc_thread_get_priority(), 0);

	CHECK_EQ(objc_condition_deallocate(changed), 0);
	CHECK_EQ(objc_mutex_deallocate(mutex), 1);
	EXPECT(objc_mutex_lock(NULL) == -1 && objc_mutex_trylock(NULL) == -1);
	EXPECT(objc_mutex_unlock(NULL) == -1 && objc_mutex_deallocate(NULL) == -1);
	EXPECT(objc_condition_signal(NULL) == -1 && objc_condition_broadcast(NULL) == -1);
	EXPECT(objc_condition_wait(NULL, NULL) == -1 && objc_condition_deallocate(NULL) == -1);
	return 0;
}
