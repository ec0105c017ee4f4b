// The lock behind @synchronized.
#include "support/objects.h"
#include <objc/objc-sync.h>

static long counter;

static void *try_to_exit(void *object) { return (void *)(long)objc_sync_exit(object); }

static void *count_under_lock(void *object)
{
	for (int i = 0; i < 20000; i++) {
		objc_sync_enter(object);
		counter++;
		objc_sync_exit(object);
	}
	return NULL;
}

int main(void)
{
	id object = new_object();
	CHECK_EQ(objc_sync_enter(nil), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(nil), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);

	CHECK_EQ(objc_sync_enter(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_enter(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(run_in_thread(try_to_exit, object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
	CHECK_EQ(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(object), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);

	pthread_t other;
	CHECK_EQ(pthread_create(&other, NULL, count_under_lock, object), 0);
	count_under_lock(object);
	pthread_join(other, NULL);
	CHECK_EQ(counter, 40000);
}
