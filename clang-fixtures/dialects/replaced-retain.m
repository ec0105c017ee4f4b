/* A replacement for NSObject's -retain may call objc_retain, until an image of Apple's dialect arrives. */
// test-link: nsobject
// test-flags: -DOBJC_DIALECT=OBJC_DIALECT_GNUSTEP
// test-plugin: apple self compiler=new-clang abi=macosx-10.15 -DPLUGIN -UOBJC_DIALECT
#include "check.h"
#import <objc/NSObject.h>
#import <objc/objc-arc.h>

#ifdef PLUGIN
SEL mention(void) { return @selector(retain); }
#else
#include <dlfcn.h>

static int calls;
static id (*next)(id) = objc_retain;

static id count_call(id object, UNUSED SEL name)
{
	calls++;
	return next(object);
}

int main(void)
{
	static id object;
	object = [NSObject new];
	IMP replacement = (IMP)(void (*)(void))count_call;
	method_setImplementation(class_getInstanceMethod([NSObject class], @selector(retain)), replacement);
	class_getMethodImplementation([NSObject class], @selector(retain))(object, @selector(retain));
	CHECK_EQ(calls, 1);
	CHECK_EQ([object retainCount], 2);

	next = objc_retain_fast_np;
	EXPECT(dlopen("./apple.so", RTLD_NOW));
	objc_retain(object);
	CHECK_EQ(calls, 2);
	CHECK_EQ([object retainCount], 3);
	return 0;
}
#endif
