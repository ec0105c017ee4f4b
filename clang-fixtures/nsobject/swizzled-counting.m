// Once NSObject's counting methods have been replaced, ARC's entry points send them, once each.
// That takes an image of Apple's dialect.
// test-needs: apple
// test-link: nsobject
#include "check.h"
#import <objc/NSObject.h>
#import <objc/objc-arc.h>

enum { RETAIN, RELEASE, AUTORELEASE, METHODS };
typedef id (*Counting)(id, SEL);
static Counting originals[METHODS];
static int calls[METHODS];
static id watched;

static id spy(int method, id object, SEL selector)
{
	calls[method] += object == watched;
	return originals[method](object, selector);
}

static id spy_on_retain(id object, SEL selector) { return spy(RETAIN, object, selector); }
static id spy_on_release(id object, SEL selector) { return spy(RELEASE, object, selector); }
static id spy_on_autorelease(id object, SEL selector) { return spy(AUTORELEASE, object, selector); }

static void swizzle(int method, SEL selector, Counting code)
{
	originals[method] = (Counting)method_setImplementation(class_getInstanceMethod([NSObject class], selector), (IMP)code);
}

@interface Child : NSObject @end
@implementation Child @end

int main(void)
{
	id earlier, later;
	watched = objc_retain([Child new]);
	objc_initWeak(&earlier, watched);
	swizzle(RETAIN, @selector(retain), spy_on_retain);
	swizzle(RELEASE, @selector(release), spy_on_release);
	swizzle(AUTORELEASE, @selector(autorelease), spy_on_autorelease);

	void *pool = objc_autoreleasePoolPush();
	objc_autorelease(objc_retain(watched));
	[[watched retain] autorelease];
	objc_release(watched);
	objc_autoreleasePoolPop(pool);
	CHECK_EQ(calls[RETAIN], 2);
	CHECK_EQ(calls[AUTORELEASE], 2);
	CHECK_EQ(calls[RELEASE], 3);

	objc_initWeak(&later, watched);
	EXPECT(objc_loadWeakRetained(&earlier) == watched && objc_loadWeakRetained(&later) == watched);
	CHECK_EQ([watched retainCount], 3);
	for (int i = 0; i < 3; i++) [watched release];
	EXPECT(!objc_loadWeakRetained(&earlier) && !objc_loadWeakRetained(&later));
	return 0;
}
