/* By the time dlopen returns, a plug-in's classes are registered, its +load methods
 * have run, its categories override methods already in use, and its selectors and
 * protocols are the host's. Authority: Apple's documentation of +load and categories,
 * and Apple's runtime for a category that overrides the class's own method. */
// test-plugin: program.plugin self -DCASE_PLUGIN
#include <objc/runtime.h>

@protocol Greeter - (int)greet; @end

#ifdef CASE_PLUGIN
__attribute__((objc_root_class)) @interface Host @end
__attribute__((objc_root_class)) @interface Guest <Greeter> { Class isa; } @end
static int loads;

@implementation Guest
+ (void)load { loads += 1; }
+ (int)loads { return loads; }
+ (SEL)greeting { return @selector(greet); }
- (int)greet { return 3; }
@end
@implementation Host (Plugged)
+ (void)load { loads += 10; }
- (int)added { return 4; }
- (int)greet { return 2; }
@end
#else
#include "root.h"
#include <dlfcn.h>

@interface Root (Guest) + (int)loads; + (SEL)greeting; - (int)added; @end
@interface Host : Root <Greeter> @end
@implementation Host
- (int)greet { return 1; }
@end
@interface Heir : Host @end
@implementation Heir
- (int)viaSuper { return [super greet]; }
@end

int main(int argc UNUSED, char **argv)
{
	char path[4096];
	snprintf(path, sizeof path, "%s.plugin.so", argv[0]);

	Heir *heir = [Heir new];
	for (int i = 0; i < 100; i++) CHECK_EQ([heir greet] + [heir viaSuper], 2);
	CHECK_EQ(objc_lookUpClass("Guest"), Nil);
	CHECK(dlopen(path, RTLD_NOW), "%s", dlerror());

	Class guest = objc_lookUpClass("Guest");
	CHECK(guest, "Nil");
	CHECK_EQ([guest loads], 11);
	CHECK_EQ([heir added], 4);
	CHECK_EQ([(id<Greeter>)class_createInstance(guest, 0) greet], 3);
	CHECK(sel_isEqual([guest greeting], @selector(greet)), "two selectors");
	CHECK(class_conformsToProtocol(guest, @protocol(Greeter)), "NO");
	CHECK_EQ([heir greet], 2);
	CHECK_EQ([heir viaSuper], 2);
	return 0;
}
#endif
