/* An image of GCC's dialect beside others: each keeps what it relies on. */
// test-needs: apple
// test-library: early self abi=gcc -DEARLY
// test-plugin: late self abi=gcc -DLATE
// test-link-flags: -rdynamic
#if defined EARLY
#include <objc/objc.h>
SEL early_mention(void) { return @selector(read); }
#elif defined LATE
#define BASE_INTERFACE_ONLY
#include "parts/base.h"
@interface Upper : Base { const char *wrapper; } @end
@interface Guest : Upper @end
@implementation Guest @end
SEL late_mention(void) { return @selector(close); }
#else
#include "parts/queries.h"
#include <dlfcn.h>

SEL early_mention(void);
const char marker_of_upper __asm__("__objc_class_name_Upper") = 0;

/* Under Apple's ABI selectors compare with ==, whoever mentioned the name first. */
static void check_identity(SEL compiled)
{
	EXPECT(sel_registerName(sel_getName(compiled)) == compiled);
	EXPECT(method_getName(class_getInstanceMethod(objc_getClass("Upper"), compiled)) == compiled);
	EXPECT(protocol_getMethodDescription(@protocol(Stream), compiled, YES, YES).name == compiled);
}

int main(void)
{
	EXPECT(dlopen("./late.so", RTLD_NOW));
	EXPECT(early_mention() == @selector(read));
	check_identity(@selector(read));
	check_identity(@selector(close));

	/* This is the entry point that a Foundation built for libobjc2 calls for its subclasses. */
	BOOL (*conforms)(Class, Protocol *) = dlsym(RTLD_DEFAULT, "class_conformsToProtocol");
	EXPECT(conforms(objc_getClass("Guest"), @protocol(Stream)));
	return 0;
}
#endif
