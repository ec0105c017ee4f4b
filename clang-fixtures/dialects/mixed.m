/* A program of GCC's dialect that opens code of Apple's ABI: each keeps what it relies on. */
// test-needs: gcc-abi
// test-plugin: apple self compiler=new-clang abi=macosx-10.15 -DAPPLE
// test-plugin: late self -DLATE
#if defined LATE
#define BASE_INTERFACE_ONLY
#include "parts/base.h"
@interface Upper : Base { const char *wrapper; } @end
@interface Guest : Upper @end
@implementation Guest @end
SEL late_mention(void) { return @selector(close); }
#elif defined APPLE
#pragma clang diagnostic ignored "-Wobjc-missing-super-calls"
#include "parts/queries.h"
#include <objc/objc-arc.h>

const char marker_of_upper __asm__("__objc_class_name_Upper") = 0;

/* Under Apple's ABI selectors compare with ==, whoever mentioned the name first. */
static void check_identity(SEL compiled)
{
	EXPECT(sel_registerName(sel_getName(compiled)) == compiled);
	EXPECT(method_getName(class_getInstanceMethod(objc_getClass("Upper"), compiled)) == compiled);
	EXPECT(protocol_getMethodDescription(@protocol(Stream), compiled, YES, YES).name == compiled);
}

static int commands;

@interface Checker : Base @end
@implementation Checker
+ (void)initialize { commands += _cmd == @selector(initialize); }
- (void)poke { commands += _cmd == @selector(poke); }
- (void)dealloc
{
	commands += _cmd == @selector(dealloc);
	object_dispose(self);
}
@end

void check_apple_code(void)
{
	check_identity(@selector(read));
	check_identity(@selector(close));

	id checker = [Checker make];
	Method poke = class_getInstanceMethod(object_getClass(checker), @selector(poke));
	((void (*)(id, Method))(void *)method_invoke)(checker, poke);
	EXPECT(method_getDescription(poke)->name == @selector(poke));
	objc_release(checker);
	CHECK_EQ(commands, 3);
}
#else
#include "check.h"
#include <dlfcn.h>
#include <objc/runtime.h>

int main(void)
{
	SEL mentioned[] = { @selector(read), @selector(initialize), @selector(poke), @selector(dealloc) };
	EXPECT(sel_registerName("read") == mentioned[0]);
	void *apple = dlopen("./apple.so", RTLD_NOW | RTLD_GLOBAL);
	EXPECT(apple && dlopen("./late.so", RTLD_NOW));
	((void (*)(void))dlsym(apple, "check_apple_code"))();
	EXPECT(sel_registerName("onlyHere") == @selector(onlyHere));

	/* A Foundation built for libobjc2 calls this entry point for its subclasses. */
	EXPECT(class_conformsToProtocol(objc_getClass("Guest"), objc_getProtocol("Stream")));
	return 0;
}
#endif
