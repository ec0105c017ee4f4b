/* Apple's obsolete and unpublished functions. */
// test-case: obsolete
// test-case: try-enter
// test-case: print-pools
// test-stderr: 2 releases pending
// test-stderr: Pooled
#include "support/objects.h"
#include <objc/objc-internal.h>
#include <objc/objc-sync.h>

static void obsolete(void)
{
	Class cls = make_class(root_class(), "Old");
	ADD_LONG_METHOD(cls, one, return_1);
	EXPECT(class_lookupMethod(cls, SELECTOR(one)) == AS_IMP(return_1));
	EXPECT(class_respondsToMethod(cls, SELECTOR(one)) && !class_respondsToMethod(cls, SELECTOR(two)));

	id object = class_createInstanceFromZone(cls, sizeof(long), NULL);
	*(long *)object_getIndexedIvars(object) = 42;
	id copy = object_copyFromZone(object, sizeof(long), NULL);
	EXPECT(copy != object && object_getClass(copy) == cls);
	CHECK_EQ(*(long *)object_getIndexedIvars(copy), 42);
	objc_release(object);
	objc_release(copy);
	CHECK_EQ(deallocated, 2);
}

/* More than there are stripes, so that objects share them. */
enum { COUNT = 1000 };
static id objects[COUNT];

static void *count_free(UNUSED void *unused)
{
	uintptr_t entered = 0;
	for (int i = 0; i < COUNT; i++) {
		if (!objc_sync_try_enter(objects[i])) continue;
		entered++;
		CHECK_EQ(objc_sync_exit(objects[i]), OBJC_SYNC_SUCCESS);
	}
	return (void *)entered;
}

static void try_enter(void)
{
	EXPECT(objc_sync_try_enter(nil));
	for (int i = 0; i < COUNT; i++) {
		objects[i] = new_object();
		if (i % 2) objc_sync_enter(objects[i]);
		else EXPECT(objc_sync_try_enter(objects[i]));
		EXPECT(objc_sync_try_enter(objects[i]));
	}
	for (int depth = 2; depth > 0; depth--) {
		CHECK_EQ(run_in_thread(count_free, NULL), 0);
		for (int i = 0; i < COUNT; i++) CHECK_EQ(objc_sync_exit(objects[i]), OBJC_SYNC_SUCCESS);
	}
	CHECK_EQ(run_in_thread(count_free, NULL), COUNT);
	CHECK_EQ(objc_sync_exit(objects[0]), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

static void print_pools(void)
{
	void *pool = objc_autoreleasePoolPush();
	objc_autorelease(new_object());
	objc_autoreleasePoolPush();
	objc_autorelease(new_instance(make_class(root_class(), "Pooled")));
	_objc_autoreleasePoolPrint();
	CHECK_EQ(deallocated, 0);
	objc_autoreleasePoolPop(pool);
	CHECK_EQ(deallocated, 2);
}

int main(UNUSED int count, char **arguments)
{
	if (!strcmp(arguments[1], "obsolete")) obsolete();
	else if (!strcmp(arguments[1], "try-enter")) try_enter();
	else print_pools();
	return 0;
}
