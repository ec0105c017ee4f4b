/* What ObjFW's framework asks of its runtime, apart from blocks. */
#include "support/objects.h"
#include <objc/objfw.h>

static void tagged_pointers(void)
{
	const uintptr_t largest = UINTPTR_MAX >> 4;
	Class cls = make_class(root_class(), "Small");
	ADD_LONG_METHOD(cls, one, return_1);
	EXPECT(objc_registerSmallObjectClass_np(root_class(), 2));
	objc_setTaggedPointerSecret(0x0123456789abcdef);

	int tags = 0;
	for (int tag; (tag = objc_registerTaggedPointerClass(cls)) != -1; tags++) {
		id object = objc_createTaggedPointer(tag, largest - tag);
		EXPECT(object_isTaggedPointer(object) && object_getClass(object) == cls);
		CHECK_EQ(object_getTaggedPointerValue(object), largest - tag);
		CHECK_EQ(SEND(long, objc_retain(object), one), 1);
		EXPECT((uintptr_t)objc_createTaggedPointer(tag, 0) > 0xff);
		EXPECT(objc_createTaggedPointer(tag, largest) && !objc_createTaggedPointer(tag, largest + 1));
	}
	CHECK_EQ(tags, 6);
	EXPECT(!objc_createTaggedPointer(-1, 0) && !objc_createTaggedPointer(8, 0));
	EXPECT(!object_isTaggedPointer(nil) && !object_isTaggedPointer((id)cls));
}

/* Its threads autorelease with no pool, which must print nothing, and end by popping -1. */
static void *pops_every_pool(UNUSED void *unused)
{
	objc_autorelease(new_object());
	objc_autoreleasePoolPush();
	objc_autorelease(new_object());
	objc_autoreleasePoolPush();
	objc_autorelease(new_object());
	objc_autoreleasePoolPop((void *)-1);
	CHECK_EQ(deallocated, 3);
	objc_autoreleasePoolPop((void *)-1);
	return NULL;
}

static char unloaded[32];
static void unload(METHOD_ARGUMENTS) { strcat(unloaded, class_getName((Class)self)); }

static void unloads_subclasses_first(void)
{
	Class top = make_class(Nil, "A"), middle = make_class(top, "B"), bottom = make_class(middle, "C");
	ADD_METHOD(metaclass_of(top), unload, unload, "v@:");
	ADD_METHOD(metaclass_of(bottom), unload, unload, "v@:");
	objc_deinit();
	objc_deinit();
	CHECK_STR(unloaded, "CA");
}

int main(void)
{
	make_class(Nil, "OFObject");
	tagged_pointers();
	run_in_thread(pops_every_pool, NULL);
	unloads_subclasses_first();
	return 0;
}
