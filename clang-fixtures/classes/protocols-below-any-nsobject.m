// Any root class named NSObject becomes the superclass of Protocol. A protocol keeps what it had
// from Object, and is never given to the root class's own counting methods.
// test-plugin: framework self -DFRAMEWORK
#include "check.h"
#include <dlfcn.h>
#include <objc/Object.h>

@protocol Messages
- (BOOL)isReady;
- (int)fromObject;
- (id)retain;
- (void)release;
@end

#ifdef FRAMEWORK
static BOOL is_ready;

__attribute__((objc_root_class))
@interface NSObject { Class isa; } @end
@implementation NSObject
+ (void)initialize { is_ready = YES; }
- (BOOL)isReady { return is_ready; }
- (id)retain { FAIL("a protocol has no count"); }
- (void)release { FAIL("a protocol has no count"); }
@end
#else
@implementation Object (Extended)
- (int)fromObject { return 42; }
@end

int main(void)
{
	id protocol = @protocol(Messages);
	CHECK_EQ([protocol fromObject], 42);
	EXPECT(dlopen("./framework.so", RTLD_NOW));
	EXPECT(class_getSuperclass([protocol class]) == objc_getClass("NSObject"));
	EXPECT([protocol isReady]);
	CHECK_EQ([protocol fromObject], 42);
	[[protocol retain] release];
	return 0;
}
#endif
