// Methods of a single object, and clones that inherit them.
#include "support/objects.h"

int main(void)
{
	static char key;
	Class cls = make_class(root_class(), "Shared");
	ADD_LONG_METHOD(cls, value, return_1);
	int classes = objc_getClassList(NULL, 0);
	id special = new_instance(cls), ordinary = new_instance(cls), tag = new_object();
	objc_setAssociatedObject(special, &key, tag, OBJC_ASSOCIATION_ASSIGN);
	CHECK_EQ(SEND(long, special, value), 1);

	EXPECT(object_addMethod_np(special, SELECTOR(value), AS_IMP(return_2), "q@:"));
	EXPECT(!object_addMethod_np(special, SELECTOR(value), AS_IMP(return_3), "q@:"));
	CHECK_EQ(SEND(long, special, value), 2);
	CHECK_EQ(SEND(long, ordinary, value), 1);
	CHECK_EQ(object_replaceMethod_np(special, SELECTOR(value), AS_IMP(return_3), "q@:"), return_2);
	CHECK_EQ(SEND(long, special, value), 3);

	// The hidden class shows only in memory, where Foundation's KVO reads its superclass.
	CHECK_EQ(object_getClass(special), cls);
	CHECK_STR(object_getClassName(special), "Shared");
	CHECK_EQ(((Class *)special->isa)[1], cls);
	CHECK_EQ(objc_getClassList(NULL, 0), classes);
	CHECK_EQ(objc_getAssociatedObject(special, &key), tag);

	id clone = object_clone_np(special);
	CHECK_EQ(object_getPrototype_np(clone), special);
	CHECK_EQ(object_getPrototype_np(special), nil);
	CHECK_EQ(object_getClass(clone), cls);
	CHECK_EQ(SEND(long, clone, value), 3);
	CHECK_EQ(objc_getAssociatedObject(clone, &key), tag);
	object_replaceMethod_np(clone, SELECTOR(value), AS_IMP(return_2), "q@:");
	CHECK_EQ(SEND(long, clone, value), 2);
	CHECK_EQ(SEND(long, special, value), 3);

	objc_release(special);
	CHECK_EQ(deallocated, 0);
	objc_release(clone);
	CHECK_EQ(deallocated, 2);
}
