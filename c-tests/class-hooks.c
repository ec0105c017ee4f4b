// The three APIs' ways to supply a class that is asked for by an unknown name.
#include "support/objects.h"
#include <objc/hooks.h>

static int asked;

static Class supply(const char *name)
{
	asked++;
	// A hook may call back into the runtime, even with the name that it is being asked for.
	EXPECT(!objc_getClass(name) && !objc_lookUpClass(name));
	return strncmp(name, "Lazy", 4) ? Nil : make_class(root_class(), name);
}

static void check_supplies(const char *name)
{
	asked = 0;
	Class cls = objc_getClass(name);
	CHECK_STR(class_getName(cls), name);
	CHECK_EQ(objc_getClass(name), cls);
	CHECK_EQ(asked, 1);
	EXPECT(!objc_getClass("Absent"));
	CHECK_EQ(asked, 2);
}

static objc_hook_getClass before_inner, before_outer;

static BOOL inner_hook(const char *name, Class *found)
{
	*found = supply(name);
	return *found || before_inner(name, found);
}

static BOOL outer_hook(const char *name, Class *found)
{
	if (strcmp(name, "Outer")) return before_outer(name, found);
	*found = root_class();
	return YES;
}

int main(void)
{
	root_class();

	_objc_lookup_class = supply;
	EXPECT(!objc_lookUpClass("LazyVariable"));
	check_supplies("LazyVariable");
	CHECK_STR(class_getName(objc_getRequiredClass("LazyRequired")), "LazyRequired");
	EXPECT(class_isMetaClass(objc_getMetaClass("LazyMeta")));
	_objc_lookup_class = NULL;

	EXPECT(!objc_setGetUnknownClassHandler(supply));
	EXPECT(!objc_lookUpClass("LazyHandler"));
	check_supplies("LazyHandler");
	CHECK_EQ(objc_setGetUnknownClassHandler(NULL), supply);
	EXPECT(!objc_getClass("LazyUnhooked"));

	objc_setHook_getClass(inner_hook, &before_inner);
	objc_setHook_getClass(outer_hook, &before_outer);
	EXPECT(before_inner);
	CHECK_EQ(before_outer, inner_hook);
	check_supplies("LazyChained");
	CHECK_EQ(objc_getClass("Outer"), root_class());
}
