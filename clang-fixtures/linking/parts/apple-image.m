/* One image of apple-registration.sh, named by IMAGE. It includes no header of the runtime, and no
 * code refers to its class, category or protocol, so a collecting linker sees them as garbage. */
#include "check.h"
#include <dlfcn.h>

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define TEXT_(a) #a
#define TEXT(a) TEXT_(a)

Class objc_lookUpClass(const char *name);
void *objc_getProtocol(const char *name);
SEL sel_registerName(const char *name);

static int loads;

@protocol JOIN(IMAGE, Protocol)
@end

__attribute__((objc_root_class))
@interface JOIN(IMAGE, Base) {
	Class isa;
}
@end
@implementation JOIN(IMAGE, Base)
+ (void)load { loads++; }
+ (int)depth { return 1; }
@end

@interface IMAGE : JOIN(IMAGE, Base) <JOIN(IMAGE, Protocol)>
@end
@implementation IMAGE
+ (int)depth { return [super depth] + 1; }
@end

@implementation IMAGE (Extra)
+ (SEL)command { return _cmd; }
@end

/* The image is registered before its own constructors run. */
__attribute__((constructor)) static void check_image(void)
{
	Class cls = objc_lookUpClass(TEXT(IMAGE));
	EXPECT(cls && objc_getProtocol(TEXT(IMAGE) "Protocol"));
	CHECK_EQ(loads, 1);
	CHECK_EQ([cls depth], 2);
	EXPECT([cls command] == @selector(command) && @selector(command) == sel_registerName("command"));
	puts(TEXT(IMAGE));
}

#ifdef MAIN
int main(int argc UNUSED, char **argv UNUSED)
{
#ifndef STATIC
	if (argc > 1 && !dlopen(argv[1], RTLD_NOW)) FAIL("%s", dlerror());
#endif
	CHECK_EQ(loads, 1);
	return 0;
}
#endif
