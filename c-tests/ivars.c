// Adding, finding, reading and writing instance variables.
#include "support/objects.h"

static Class make_holder(void)
{
	Class cls = objc_allocateClassPair(root_class(), "Holder", 0);
	char name[] = "flag", type[] = "c";
	EXPECT(class_addIvar(cls, name, 1, 0, type));
	name[0] = type[0] = 'X';
	EXPECT(class_addIvar(cls, "value", sizeof(id), 3, "@"));
	EXPECT(class_addIvar(cls, "wide", 64, 6, "[64c]"));
	EXPECT(!class_addIvar(cls, "value", sizeof(id), 3, "@"));
	objc_registerClassPair(cls);
	EXPECT(!class_addIvar(cls, "late", 1, 0, "c"));
	return cls;
}

static void ivars_are_laid_out_and_listed(Class holder)
{
	Ivar flag = class_getInstanceVariable(holder, "flag");
	CHECK_STR(ivar_getName(flag), "flag");
	CHECK_STR(ivar_getTypeEncoding(flag), "c");
	CHECK_EQ(ivar_getOffset(flag), 8);
	CHECK_EQ(ivar_getOffset(class_getInstanceVariable(holder, "value")), 16);
	ptrdiff_t wide = ivar_getOffset(class_getInstanceVariable(holder, "wide"));
	EXPECT(class_getInstanceSize(holder) >= (size_t)wide + 64);
	EXPECT(!class_getInstanceVariable(holder, "absent"));

	Class child = make_class(holder, "HolderChild");
	CHECK_EQ(class_getInstanceVariable(child, "flag"), flag);
	for (int i = 0; i < 8; i++) CHECK_EQ(((uintptr_t)new_instance(child) + wide) % 64, 0);

	unsigned count = 99;
	EXPECT(!class_copyIvarList(child, &count));
	CHECK_EQ(count, 0);
	Ivar *list = class_copyIvarList(holder, &count);
	CHECK_EQ(count, 3);
	EXPECT(list[0] == flag && !list[3]);
	CHECK_STR(ivar_getName(list[2]), "wide");
	free(list);
	EXPECT(!class_getClassVariable(holder, "flag"));
}

static void unknown_ownership_assigns_unless_strong_is_asked(Class holder)
{
	Ivar ivar = class_getInstanceVariable(holder, "value");
	id object = new_instance(holder), first = new_object(), second = new_object();
	void *read = NULL;

	object_setIvar(object, ivar, first);
	CHECK_EQ(object_getIvar(object, ivar), first);
	CHECK_EQ(object_setInstanceVariable(object, "value", second), ivar);
	CHECK_EQ(object_getInstanceVariable(object, "value", &read), ivar);
	CHECK_EQ(read, second);
	CHECK_EQ(object_getInstanceVariable(object, "value", NULL), ivar);
	EXPECT(!object_getInstanceVariable(object, "absent", &read));
	EXPECT(!object_setInstanceVariable(object, "absent", first));
	CHECK_OWNERS(first, 1);
	CHECK_OWNERS(second, 1);

	object_setIvar(object, ivar, nil);
	object_setIvarWithStrongDefault(object, ivar, first);
	CHECK_OWNERS(first, 2);
	CHECK_EQ(object_setInstanceVariableWithStrongDefault(object, "value", second), ivar);
	CHECK_OWNERS(first, 1);
	CHECK_OWNERS(second, 2);
}

static void aggregates_go_by_address(Class holder)
{
	id object = new_instance(holder);
	char *wide = (char *)object + ivar_getOffset(class_getInstanceVariable(holder, "wide"));
	char text[64] = "A text that is a good deal longer than a word.";
	void *read = NULL;

	EXPECT(object_setInstanceVariable(object, "wide", text));
	EXPECT(object_setInstanceVariable(object, "wide", NULL));
	CHECK_STR(wide, text);
	EXPECT(object_getInstanceVariable(object, "wide", &read));
	CHECK_EQ(read, wide);
}

static void layouts_are_copied(void)
{
	Class cls = objc_allocateClassPair(root_class(), "LaidOut", 0);
	EXPECT(class_addIvar(cls, "strong", sizeof(id), 3, "@"));
	EXPECT(class_addIvar(cls, "weak", sizeof(id), 3, "@"));
	EXPECT(!class_getIvarLayout(cls) && !class_getWeakIvarLayout(cls));
	char layout[] = "\x01";
	class_setIvarLayout(cls, (void *)layout);
	layout[0] = 0x11;
	class_setWeakIvarLayout(cls, (void *)layout);
	layout[0] = 0;
	objc_registerClassPair(cls);
	CHECK_STR((const char *)class_getIvarLayout(cls), "\x01");
	CHECK_STR((const char *)class_getWeakIvarLayout(cls), "\x11");
}

int main(void)
{
	Class holder = make_holder();
	ivars_are_laid_out_and_listed(holder);
	unknown_ownership_assigns_unless_strong_is_asked(holder);
	aggregates_go_by_address(holder);
	layouts_are_copied();
}
