// Tagged pointers are valid receivers and values, and nothing reads memory through them.
#include "support/objects.h"
#include <objc/objc-sync.h>

static long payload(METHOD_ARGUMENTS) { return (uintptr_t)self >> OBJC_SMALL_OBJECT_SHIFT; }

int main(void)
{
	Class small = make_class(root_class(), "Small"), other = make_class(root_class(), "Other");
	ADD_LONG_METHOD(small, payload, payload);
	EXPECT(!objc_registerSmallObjectClass_np(small, OBJC_SMALL_OBJECT_MASK + 1));
	EXPECT(objc_registerSmallObjectClass_np(small, 3));
	EXPECT(!objc_registerSmallObjectClass_np(other, 3));

	id object = (id)(42 << OBJC_SMALL_OBJECT_SHIFT | 3);
	CHECK_EQ(object_getClass(object), small);
	CHECK_STR(object_getClassName(object), "Small");
	EXPECT(!object_isClass(object));
	CHECK_EQ(SEND(long, object, payload), 42);
	CHECK_EQ(objc_msg_lookup(object, SELECTOR(payload)), payload);
	object_setClass(object, other);
	CHECK_EQ(object_getClass(object), small);

	void *pool = objc_autoreleasePoolPush();
	CHECK_EQ(objc_retainAutorelease(object), object);
	objc_release(object);
	objc_autoreleasePoolPop(pool);

	id weak;
	CHECK_EQ(objc_initWeak(&weak, object), object);
	CHECK_EQ(objc_loadWeakRetained(&weak), object);
	objc_destroyWeak(&weak);
	CHECK_EQ(objc_sync_enter(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
	CHECK_EQ(deallocated, 0);
}
