/* A program works however it is linked. A non-PIE one takes copies of the runtime's variables and
 * block classes, and a collecting linker must keep the metadata that nothing refers to. */
// test-arc: both
// test-case: no-pie
// test-flags: -fno-pic
// test-link-flags: -no-pie
// test-case: static
// test-link: static
// test-case: bare-lobjc
// test-link: plain
// test-link-flags: -Wl,--gc-sections
// test-case: gc-bfd
// test-link: bfd
// test-link-flags: -Wl,--gc-sections,--as-needed,-z,now -s
// test-case: gc-gold
// test-link: gold
// test-link-flags: -Wl,--gc-sections
// test-case: gc-lld
// test-needs: clang
// test-link: lld
// test-link-flags: -Wl,--gc-sections
#include "root.h"
#include "run-threads.h"
#include <objc/hooks.h>

static int loaded;

@interface Unnamed : Root @end
@implementation Unnamed
+ (void)load { loaded++; }
@end

@interface Root (Extra)
- (long)extra;
@end
@implementation Root (Extra)
- (long)extra { return 1; }
@end

@interface Root (Missing)
- (long)missing;
+ (void)refused;
@end

static long forwarded(id self UNUSED, SEL _cmd UNUSED) { return 2; }

static IMP forward(id receiver UNUSED, SEL selector)
{
	if (sel_isEqual(selector, @selector(refused))) @throw [Root class];
	return (IMP)(void *)forwarded;
}

static void *use_runtime(void *unused UNUSED)
{
	POOL {
		Root *object = AUTORELEASED([objc_lookUpClass("Unnamed") new]);
		CHECK_EQ([object extra] + [object missing], 3);
		int caught = 0;
		/* This unwinds the runtime's own frames too. */
		@try { [Root refused]; } @catch (id thrown) { caught = thrown == [Root class]; }
		EXPECT(caught);
#ifdef __BLOCKS__
		IMP read = imp_implementationWithBlock(^(id self UNUSED) { return object->alive; });
		CHECK_EQ(((long (*)(id, SEL))(void *)read)(object, @selector(extra)), ALIVE);
		imp_removeBlock(read);
#ifndef UNDER_ARC
		CHECK_STR(object_getClassName(^{ return object; }), "_NSConcreteStackBlock");
#endif
		CHECK_STR(object_getClassName(^{}), "_NSConcreteGlobalBlock");
#endif
	}
	return NULL;
}

int main(void)
{
	CHECK_EQ(loaded, 1);
	__objc_msg_forward2 = forward;
	run_threads(2, use_runtime);
	CHECK_EQ(live, 0);
	return 0;
}
