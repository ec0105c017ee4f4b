// Associated objects under each policy.
#include "support/objects.h"

static char key, other_key;

static id make_copy(METHOD_ARGUMENTS) { return new_object(); }

static void check_policy(objc_AssociationPolicy policy, int retains, int copies)
{
	id owner = new_object(), value = new_object();
	void *pool = objc_autoreleasePoolPush();
	objc_setAssociatedObject(owner, &key, value, policy);
	CHECK_OWNERS(value, 1 + retains);
	id read = objc_getAssociatedObject(owner, &key);
	EXPECT(read && (read != value) == copies);
	EXPECT(!objc_getAssociatedObject(owner, &other_key) && !objc_getAssociatedObject(value, &key));
	objc_autoreleasePoolPop(pool);

	deallocated = 0;
	objc_release(owner);
	CHECK_EQ(deallocated, 1 + copies);
	CHECK_OWNERS(value, 1);
}

static void values_are_replaced_and_removed(id owner)
{
	id first = new_object(), second = new_object();
	objc_setAssociatedObject(owner, &key, first, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	objc_setAssociatedObject(owner, &key, second, OBJC_ASSOCIATION_ASSIGN);
	CHECK_OWNERS(first, 1);
	objc_setAssociatedObject(owner, &key, nil, OBJC_ASSOCIATION_RETAIN);
	CHECK_OWNERS(second, 1);
	EXPECT(!objc_getAssociatedObject(owner, &key));

	for (char *each = NULL; each != (char *)100; each = (char *)((uintptr_t)each + 1))
		objc_setAssociatedObject(owner, each, first, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	CHECK_OWNERS(first, 101);
	CHECK_EQ(objc_getAssociatedObject(owner, NULL), first);
	objc_removeAssociatedObjects(owner);
	CHECK_OWNERS(first, 1);
	EXPECT(!objc_getAssociatedObject(owner, NULL));
}

static void associations_survive_a_change_of_class(void)
{
	id owner = new_instance(make_class(root_class(), "Before")), value = new_object();
	Class after = make_class(Nil, "After");
	objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	object_setClass(owner, after);
	CHECK_EQ(objc_getAssociatedObject(owner, &key), value);
	object_dispose(owner);
	CHECK_OWNERS(value, 1);
}

int main(void)
{
	ADD_METHOD(root_class(), copy, make_copy, "@@:");
	check_policy(OBJC_ASSOCIATION_ASSIGN, 0, 0);
	check_policy(OBJC_ASSOCIATION_RETAIN_NONATOMIC, 1, 0);
	check_policy(OBJC_ASSOCIATION_RETAIN, 1, 0);
	check_policy(OBJC_ASSOCIATION_COPY_NONATOMIC, 0, 1);
	check_policy(OBJC_ASSOCIATION_COPY, 0, 1);
	values_are_replaced_and_removed(new_object());
	values_are_replaced_and_removed((id)root_class());
	associations_survive_a_change_of_class();
}
