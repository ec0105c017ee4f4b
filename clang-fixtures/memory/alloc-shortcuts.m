/* objc_alloc and its kin skip the messages only for a class that says its own are trivial and has
 * not overridden them, and always come after +initialize. */
// test-skip(tsan): +alloc and -init are never skipped under ThreadSanitizer
#include "root.h"
#include "trace.h"
#include <objc/objc-abi.h>

__attribute__((objc_root_class)) @interface Trivial { Class isa; } @end
@implementation Trivial
+ (void)initialize { note("initialize"); }
+ (void)_TrivialAllocInit {}
+ (id)allocWithZone:(void *) UNUSED zone { note("zone"); return class_createInstance(self, 0); }
+ (id)alloc { note("alloc"); return [self allocWithZone:NULL]; }
- (id)init { note("init"); return self; }
@end

@interface OwnInit : Trivial @end
@implementation OwnInit
- (id)init { note("own-init"); return self; }
@end

@interface Cluster : Trivial @end
@implementation Cluster
+ (id)allocWithZone:(void *) UNUSED zone
{
	note("own-zone");
	return class_createInstance(objc_lookUpClass("OwnInit"), 0);
}
@end

__attribute__((objc_root_class)) @interface Extended { Class isa; } @end
@implementation Extended
+ (void)_TrivialAllocInit {}
- (id)init { return self; }
@end
@interface Extended (Watching) @end
@implementation Extended (Watching)
- (id)init { note("category-init"); return self; }
@end

static id swizzled_init(id self, SEL _cmd UNUSED) { note("swizzled-init"); return self; }
static id swizzled(id self, SEL _cmd UNUSED) { note("swizzled"); return class_createInstance((Class)self, 0); }

#define CHECK_MAKES(function, name, result, words) do { \
	CHECK_STR(object_getClassName(function(objc_lookUpClass(name))), result); \
	CHECK_TRACE(words); \
} while (0)

int main(void)
{
	CHECK_MAKES(objc_alloc, "Trivial", "Trivial", "initialize");
	CHECK_MAKES(objc_allocWithZone, "Trivial", "Trivial", "");
	CHECK_MAKES(objc_alloc_init, "Trivial", "Trivial", "");
	CHECK_MAKES(objc_alloc_init, "OwnInit", "OwnInit", "initialize own-init");
	CHECK_MAKES(objc_allocWithZone, "Cluster", "OwnInit", "initialize own-zone");
	CHECK_MAKES(objc_alloc_init, "Cluster", "OwnInit", "alloc own-zone own-init");

	class_addMethod((Class)objc_getMetaClass("OwnInit"), @selector(alloc), (IMP)(void *)swizzled, "@16@0:8");
	CHECK_MAKES(objc_alloc, "OwnInit", "OwnInit", "swizzled");

	/* The promise does not cover code that a swizzle or a category puts in the class. */
	Class trivial = objc_lookUpClass("Trivial");
	method_setImplementation(class_getClassMethod(trivial, @selector(allocWithZone:)), (IMP)(void *)swizzled);
	CHECK_MAKES(objc_alloc_init, "Trivial", "Trivial", "alloc swizzled");
	class_replaceMethod(trivial, @selector(init), (IMP)(void *)swizzled_init, "@16@0:8");
	CHECK_MAKES(objc_alloc_init, "Trivial", "Trivial", "alloc swizzled swizzled-init");
	CHECK_MAKES(objc_alloc_init, "Extended", "Extended", "category-init");

	/* Root makes no such promise, and counts in its +alloc. */
	objc_alloc([Root class]);
	objc_alloc_init([Root class]);
	CHECK_EQ(live, 2);
	EXPECT(!objc_alloc(Nil) && !objc_allocWithZone(Nil) && !objc_alloc_init(Nil));
	return 0;
}
