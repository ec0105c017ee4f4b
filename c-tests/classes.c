// Making, finding, changing and freeing classes.
#include "support/objects.h"

static void a_class_is_found_only_once_registered(void)
{
	char name[] = "Fresh";
	Class cls = objc_allocateClassPair(root_class(), name, 0);
	name[0] = 'X';
	EXPECT(!objc_lookUpClass("Fresh"));
	objc_registerClassPair(cls);

	CHECK_STR(class_getName(cls), "Fresh");
	CHECK_EQ(objc_getClass("Fresh"), cls);
	CHECK_EQ(objc_lookUpClass("Fresh"), cls);
	CHECK_EQ(objc_getRequiredClass("Fresh"), cls);
	CHECK_EQ(objc_get_class("Fresh"), cls);
	CHECK_EQ(objc_lookup_class("Fresh"), cls);
	CHECK_EQ(objc_getMetaClass("Fresh"), metaclass_of(cls));
	CHECK_EQ(objc_get_meta_class("Fresh"), metaclass_of(cls));
	EXPECT(!objc_allocateClassPair(Nil, "Fresh", 0));

	EXPECT(!objc_getClass("Absent"));
	EXPECT(!objc_getMetaClass("Absent"));
	EXPECT(!objc_lookup_class("Absent"));
}

static void metaclasses_are_linked(void)
{
	Class root = root_class(), child = make_class(root, "Linked");
	CHECK_EQ(class_getSuperclass(child), root);
	CHECK_EQ(class_getSuperclass(root), Nil);
	CHECK_EQ(class_getSuperclass(metaclass_of(child)), metaclass_of(root));
	CHECK_EQ(class_getSuperclass(metaclass_of(root)), root);
	CHECK_EQ(metaclass_of(metaclass_of(child)), metaclass_of(root));
	CHECK_EQ(metaclass_of(metaclass_of(root)), metaclass_of(root));
	EXPECT(class_isMetaClass(metaclass_of(child)) && !class_isMetaClass(child));
	CHECK_STR(class_getName(metaclass_of(child)), "Linked");
	CHECK_EQ(class_getInstanceSize(root), sizeof(Class));
}

static void versions_are_per_class(void)
{
	Class parent = make_class(root_class(), "Versioned");
	CHECK_EQ(class_getVersion(parent), 0);
	class_setVersion(parent, -7);
	CHECK_EQ(class_getVersion(parent), -7);
	CHECK_EQ(class_getVersion(make_class(parent, "Unversioned")), 0);
}

static void extra_bytes_follow_class_and_metaclass(void)
{
	static const char zeros[64];
	Class cls = objc_allocateClassPair(root_class(), "Roomy", sizeof zeros);
	objc_registerClassPair(cls);
	ADD_LONG_METHOD(metaclass_of(cls), value, return_1);
	Class both[] = {cls, metaclass_of(cls)};
	for (int i = 0; i < 2; i++) {
		void *extra = object_getIndexedIvars((id)both[i]);
		EXPECT(!memcmp(extra, zeros, sizeof zeros));
		memset(extra, 0xff, sizeof zeros);
	}
	CHECK_EQ(SEND(long, cls, value), 1);
	CHECK_STR(class_getName(cls), "Roomy");
}

static void the_three_listings_agree(void)
{
	Class hidden = objc_allocateClassPair(root_class(), "NotYet", 0);
	unsigned count = 0, stepped = 0;
	Class *copied = objc_copyClassList(&count);
	CHECK_EQ(copied[count], Nil);
	CHECK_EQ(objc_getClassList(NULL, 0), count);
	EXPECT(list_has(copied, count, root_class()));
	EXPECT(!list_has(copied, count, hidden) && !list_has(copied, count, metaclass_of(root_class())));

	Class two[3] = {Nil, Nil, Nil};
	EXPECT(objc_getClassList(two, 2) >= 2);
	EXPECT(list_has(copied, count, two[0]) && list_has(copied, count, two[1]));
	EXPECT(two[0] != two[1] && !two[2]);

	void *state = NULL;
	for (Class cls; (cls = objc_next_class(&state)); stepped++) EXPECT(list_has(copied, count, cls));
	CHECK_EQ(stepped, count);
	free(copied);
	objc_disposeClassPair(hidden);
}

static void aliases_name_one_class(void)
{
	Class cls = make_class(root_class(), "Original");
	EXPECT(class_registerAlias_np(cls, "Nickname"));
	EXPECT(class_registerAlias_np(cls, "Nickname"));
	CHECK_EQ(objc_getClass("Nickname"), cls);
	CHECK_EQ(alias_getClass("Nickname"), cls);
	EXPECT(!alias_getClass("Original") && !alias_getClass("Absent") && !alias_getClass(NULL));
	EXPECT(!class_registerAlias_np(root_class(), "Nickname"));
	EXPECT(!class_registerAlias_np(cls, "Root"));
	objc_disposeClassPair(cls);
	EXPECT(!objc_getClass("Nickname"));
}

static void a_disposed_class_leaves_nothing(void)
{
	Class parent = make_class(root_class(), "Lasting");
	int before = objc_getClassList(NULL, 0);
	for (int round = 0; round < 100; round++) {
		Class cls = make_class(parent, "Passing");
		EXPECT(!class_respondsToSelector(cls, SELECTOR(value)));
		ADD_LONG_METHOD(cls, value, round % 2 ? return_1 : return_2);
		id object = new_instance(cls);
		CHECK_EQ(SEND(long, object, value), round % 2 ? 1 : 2);
		object_dispose(object);
		objc_disposeClassPair(cls);
		EXPECT(!objc_getClass("Passing"));
	}
	CHECK_EQ(objc_getClassList(NULL, 0), before);
	// This visits the parent's subclasses, which must not include the freed ones.
	ADD_LONG_METHOD(parent, value, return_3);
	CHECK_EQ(SEND(long, new_instance(parent), value), 3);
}

static void a_new_superclass_reaches_cached_sends(void)
{
	Class first = make_class(root_class(), "First"), second = make_class(root_class(), "Second");
	ADD_LONG_METHOD(first, value, return_1);
	ADD_LONG_METHOD(second, value, return_2);
	ADD_LONG_METHOD(metaclass_of(first), value, return_1);
	ADD_LONG_METHOD(metaclass_of(second), value, return_3);
	Class moved = make_class(first, "Moved"), below = make_class(moved, "Below");
	id object = new_instance(below);
	CHECK_EQ(SEND(long, object, value), 1);
	CHECK_EQ(SEND(long, below, value), 1);

	CHECK_EQ(class_setSuperclass(moved, second), first);
	CHECK_EQ(class_getSuperclass(moved), second);
	CHECK_EQ(SEND(long, object, value), 2);
	CHECK_EQ(SEND(long, below, value), 3);
}

static void a_duplicate_is_independent(void)
{
	Class original = objc_allocateClassPair(root_class(), "Model", 0);
	EXPECT(class_addIvar(original, "field", sizeof(long), 3, "q"));
	ADD_LONG_METHOD(original, value, return_1);
	ADD_LONG_METHOD(metaclass_of(original), value, return_3);
	objc_registerClassPair(original);

	Class copy = objc_duplicateClass(original, "Replica", 0);
	CHECK_EQ(objc_getClass("Replica"), copy);
	CHECK_EQ(class_getSuperclass(copy), root_class());
	CHECK_EQ(class_getInstanceSize(copy), class_getInstanceSize(original));
	CHECK_EQ(ivar_getOffset(class_getInstanceVariable(copy, "field")), 8);
	CHECK_EQ(SEND(long, new_instance(copy), value), 1);
	CHECK_EQ(SEND(long, copy, value), 3);

	class_replaceMethod(copy, SELECTOR(value), AS_IMP(return_2), "q@:");
	CHECK_EQ(SEND(long, new_instance(copy), value), 2);
	CHECK_EQ(SEND(long, new_instance(original), value), 1);
}

int main(void)
{
	a_class_is_found_only_once_registered();
	metaclasses_are_linked();
	versions_are_per_class();
	extra_bytes_follow_class_and_metaclass();
	the_three_listings_agree();
	aliases_name_one_class();
	a_disposed_class_leaves_nothing();
	a_new_superclass_reaches_cached_sends();
	a_duplicate_is_independent();
}
