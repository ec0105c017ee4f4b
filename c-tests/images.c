// What a C host learns about the classes of a plug-in.
// test-needs: blocks
// test-case: gnustep-2
// test-plugin: shapes parts/shapes.m abi=gnustep-2.0 -DVERSION=1
// test-case: legacy
// test-plugin: shapes parts/shapes.m abi=gnustep-1.9 -DVERSION=1
#include "support/objects.h"
#include <dlfcn.h>

static int classes_loaded, categories_loaded;

static void note_loaded(Class cls, struct objc_category *category)
{
	CHECK_EQ(SEND(long, cls, version), 1);
	if (category) CHECK_STR(class_getName(cls), "Square");
	++*(category ? &categories_loaded : &classes_loaded);
}

static void images_name_their_classes(void)
{
	const char *path = class_getImageName(objc_getClass("Square"));
	EXPECT(path && strstr(path, "shapes.so"));
	EXPECT(!class_getImageName(root_class()));

	unsigned count, found = 0;
	const char **images = objc_copyImageNames(&count);
	for (unsigned i = 0; i < count; i++) found += !strcmp(images[i], path);
	EXPECT(found == 1 && !images[count]);
	free(images);

	const char **names = objc_copyClassNamesForImage(path, &count);
	EXPECT(count == 3 && !names[3]);
	for (unsigned i = 0; i < count; i++) CHECK_STR(class_getImageName(objc_getClass(names[i])), path);
	free(names);
	EXPECT(!objc_copyClassNamesForImage("/no/such/image", &count) && count == 0);
}

static int count_classes(const void *image, const char *prefix, Protocol *protocol, Class superclass)
{
	__block int count = 0;
	objc_enumerateClasses(image, prefix, protocol, superclass, ^(UNUSED Class cls, UNUSED BOOL *stop) { count++; });
	return count;
}

static void enumeration_filters_and_stops(void *plugin)
{
	Class shape = objc_getClass("Shape");
	CHECK_EQ(count_classes(plugin, NULL, NULL, Nil), 3);
	CHECK_EQ(count_classes(plugin, "Shape", NULL, Nil), 2);
	CHECK_EQ(count_classes(plugin, NULL, objc_getProtocol("Round"), Nil), 1);
	CHECK_EQ(count_classes(plugin, NULL, NULL, shape), 2);
	CHECK_EQ(count_classes(plugin, "Sq", objc_getProtocol("Round"), shape), 0);
	CHECK_EQ(count_classes(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil), 1);
	CHECK_EQ(count_classes(NULL, NULL, NULL, Nil), 0);

	__block int visits = 0;
	objc_enumerateClasses(plugin, NULL, NULL, Nil, ^(Class cls, BOOL *stop) {
		visits += SEND(long, cls, version);
		*stop = YES;
	});
	CHECK_EQ(visits, 1);
}

static objc_hook_getImageName previous_hook;

static BOOL name_the_root(Class cls, const char **name)
{
	if (cls != root_class()) return previous_hook(cls, name);
	*name = "script";
	return YES;
}

int main(UNUSED int argc, char **argv)
{
	root_class();
	_objc_load_callback = note_loaded;
	void *plugin = dlopen("./shapes.so", RTLD_NOW);
	EXPECT(plugin);
	CHECK_EQ(classes_loaded, 3);
	CHECK_EQ(categories_loaded, !strcmp(argv[1], "legacy"));
	images_name_their_classes();
	enumeration_filters_and_stops(plugin);

	objc_setHook_getImageName(name_the_root, &previous_hook);
	CHECK_STR(class_getImageName(root_class()), "script");
	EXPECT(strstr(class_getImageName(objc_getClass("Square")), "shapes.so"));

	dlclose(plugin);
	CHECK_EQ(SEND(long, objc_getClass("Square"), corners), 4);
}
