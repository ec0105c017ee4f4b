// The thread, mutex and condition API of GCC's runtime.
#include "support/objects.h"
#include <objc/thr.h>
#include <semaphore.h>

static objc_mutex_t mutex;
static objc_condition_t changed;
static int waiting, permits, finished;
static _Atomic int callbacks;
static sem_t unwound;

static void *contend(UNUSED void *argument)
{
	CHECK_EQ(objc_mutex_trylock(mutex), -1);
	CHECK_EQ(objc_mutex_unlock(mutex), -1);
	CHECK_EQ(objc_condition_wait(changed, mutex), -1);
	return NULL;
}

static void mutexes_are_recursive_and_owned(void)
{
	EXPECT(!mutex->owner && !mutex->depth);
	CHECK_EQ(objc_mutex_lock(mutex), 1);
	CHECK_EQ(objc_mutex_trylock(mutex), 2);
	EXPECT(mutex->owner == objc_thread_id() && mutex->depth == 2);
	CHECK_EQ(objc_condition_wait(changed, mutex), -1);
	run_in_thread(contend, NULL);
	CHECK_EQ(objc_mutex_unlock(mutex), 1);
	CHECK_EQ(objc_mutex_unlock(mutex), 0);
	CHECK_EQ(objc_mutex_unlock(mutex), -1);

	EXPECT(objc_mutex_lock(NULL) == -1 && objc_mutex_trylock(NULL) == -1);
	EXPECT(objc_mutex_unlock(NULL) == -1 && objc_mutex_deallocate(NULL) == -1);
	EXPECT(objc_condition_signal(NULL) == -1 && objc_condition_broadcast(NULL) == -1);
	EXPECT(objc_condition_wait(NULL, mutex) == -1 && objc_condition_deallocate(NULL) == -1);
}

static void count_callback(void) { callbacks++; }
static void post_unwound(UNUSED int *scope) { sem_post(&unwound); }

static void wait_for_permit(METHOD_ARGUMENTS, id argument)
{
	__attribute__((cleanup(post_unwound))) UNUSED int scope = 0;
	CHECK_EQ(argument, self);
	EXPECT(!objc_thread_get_data());
	objc_mutex_lock(mutex);
	waiting++;
	while (!permits) CHECK_EQ(objc_condition_wait(changed, mutex), 0);
	EXPECT(mutex->owner == objc_thread_id() && mutex->depth == 1);
	permits--;
	finished++;
	objc_mutex_unlock(mutex);
	objc_thread_exit();
	FAIL("objc_thread_exit returned");
}

// Returns with the mutex held.
static void await(const int *counter, int value)
{
	for (objc_mutex_lock(mutex); *counter != value; objc_mutex_lock(mutex)) {
		objc_mutex_unlock(mutex);
		objc_thread_yield();
	}
}

static void detached_threads_wait_and_wake(void)
{
	id worker = new_object();
	ADD_METHOD(root_class(), work:, wait_for_permit, "v@:@");
	sem_init(&unwound, 0, 0);
	EXPECT(!objc_set_thread_callback(count_callback));
	for (int i = 0; i < 3; i++) {
		objc_thread_t thread = objc_thread_detach(SELECTOR(work:), worker, worker);
		EXPECT(thread && thread != objc_thread_id());
	}
	await(&waiting, 3);
	permits = 1;
	CHECK_EQ(objc_condition_signal(changed), 0);
	objc_mutex_unlock(mutex);
	await(&finished, 1);
	permits = 2;
	CHECK_EQ(objc_condition_broadcast(changed), 0);
	objc_mutex_unlock(mutex);
	for (int i = 0; i < 3; i++) sem_wait(&unwound);
	CHECK_EQ(finished, 3);
	CHECK_EQ(callbacks, 1);
	CHECK_EQ(objc_set_thread_callback(NULL), count_callback);
}

static void *visit_from_foreign_thread(UNUSED void *argument)
{
	objc_thread_add();
	EXPECT(!objc_thread_get_data());
	CHECK_EQ(objc_thread_set_data(&waiting), 0);
	CHECK_EQ(objc_thread_get_data(), &waiting);

	// Whether the system allows the change or not, the two calls agree.
	int before = objc_thread_get_priority();
	int refused = objc_thread_set_priority(OBJC_THREAD_LOW_PRIORITY);
	CHECK_EQ(objc_thread_get_priority(), refused ? before : OBJC_THREAD_LOW_PRIORITY);
	objc_thread_remove();
	return objc_thread_id();
}

int main(void)
{
	mutex = objc_mutex_allocate();
	changed = objc_condition_allocate();
	CHECK_EQ(objc_thread_set_data(&permits), 0);
	mutexes_are_recursive_and_owned();
	detached_threads_wait_and_wake();
	EXPECT(run_in_thread(visit_from_foreign_thread, NULL) != objc_thread_id());
	CHECK_EQ(objc_thread_get_data(), &permits);
	CHECK_EQ(objc_condition_deallocate(changed), 0);
	CHECK_EQ(objc_mutex_deallocate(mutex), 1);
}
