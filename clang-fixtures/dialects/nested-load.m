/* An image that is opened inside a +load gets its own +load at once, but in Apple's dialect only after
 * the outer one has returned. Its classes can be used either way. */
// test-plugin: inner self -DPLUGIN=Inner
// test-plugin: afterwards self -DPLUGIN=Afterwards
// test-link-flags: -rdynamic
#include "check.h"
#include <objc/runtime.h>

void loaded(const char *name);

#ifdef PLUGIN
__attribute__((objc_root_class))
@interface PLUGIN { Class isa; } @end
@implementation PLUGIN
+ (void)load { loaded(class_getName(self)); }
@end
#else
#include "trace.h"
#include <dlfcn.h>

void loaded(const char *name) { note(name); }

__attribute__((objc_root_class))
@interface Outer { Class isa; } @end
@implementation Outer
+ (void)load
{
	EXPECT(dlopen("./inner.so", RTLD_NOW) && objc_getClass("Inner"));
	loaded("Outer");
}
@end

@implementation Outer (Category)
+ (void)load { loaded("Category"); }
@end

int main(void)
{
#if OBJC_DIALECT == OBJC_DIALECT_APPLE
	CHECK_TRACE("Outer Inner Category");
#elif OBJC_DIALECT == OBJC_DIALECT_GCC
	CHECK_TRACE("Category Inner Outer");
#else
	CHECK_TRACE("Inner Category Outer");
#endif
	EXPECT(dlopen("./afterwards.so", RTLD_NOW));
	CHECK_TRACE("Afterwards");
	return 0;
}
#endif
