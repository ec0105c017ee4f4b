/* A subclass, categories and protocols work the same from another file, from a library (which
 * registers before the superclass does) and from a plug-in, even after it is closed. */
// test-arc: both
// test-case: unit
// test-unit: parts/square.m
// test-case: library
// test-library: square parts/square.m
// test-case: plugin
// test-plugin: square parts/square.m
#include "parts/shapes.h"
#include <dlfcn.h>

@implementation Shape
- (const char *)name { return "shape"; }
- (int)area { return 1; }
+ (int)sides { return 100; }
@end

static void load_plugin(Shape *in_use)
{
	for (int i = 0; i < 3; i++) CHECK_STR([in_use name], "shape");
	EXPECT(!objc_lookUpClass("Square"));
	void *plugin = dlopen("./square.so", RTLD_NOW);
	if (!plugin) FAIL("%s", dlerror());
	CHECK_EQ(dlclose(plugin), 0);
}

int main(int argc UNUSED, char **argv)
{
	KEPT Shape *shape = [Shape new];
	if (!strcmp(argv[1], "plugin")) load_plugin(shape);
	CHECK_STR([shape name], "renamed");
	EXPECT(class_conformsToProtocol([Shape class], objc_getProtocol("Added")));

	Class cls = objc_lookUpClass("Square");
	KEPT Square *square = [cls new];
	EXPECT(class_getSuperclass(cls) == [Shape class]);
	CHECK_STR([square name], "renamed");
	CHECK_EQ([square area], 11);
	CHECK_EQ([square doubled], 23);
	CHECK_EQ([cls sides], 104);

	EXPECT(protocol_isEqual([cls measuredProtocol], @protocol(Measured)));
	EXPECT(protocol_conformsToProtocol([cls measuredProtocol], @protocol(Named)));
	EXPECT(class_conformsToProtocol(cls, @protocol(Measured)));
	RELEASE(square);
	RELEASE(shape);
	CHECK_EQ(live, 0);
	return 0;
}
