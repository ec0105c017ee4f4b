/* ARC retains a stack block that is passed as a parameter, which is no mistake, even if the program
 * exits meanwhile. Storing it as an object is one. Blocks here have NSObject's counting methods. */
// test-matrix: few
// test-link: nsobject
// test-flags(asan): -fsanitize-address-use-after-return=never
// test-env: OBJC_DIAGNOSTICS=check,error-exitcode=3
// test-case: passed
// test-case: stored
// test-exit: 3
// test-stderr: stack-block: the stack block at 0x
// test-stderr: store (
#include "check.h"
#include <objc/NSObject.h>

static id stored;
static volatile int depth;

@interface Walker : NSObject
@end
@implementation Walker
- (void)visit:(void (^)(void))visit
{
	visit();
	[self self];
	visit();
}
@end

__attribute__((noinline)) static void store(void *block)
{
	stored = (__bridge id)block;
	depth++;
}

__attribute__((noinline)) static void descend(Walker *walker, int should_store)
{
	if (should_store) return store((__bridge void *)^{ return should_store; });
	[walker visit:^{
		if (++depth == 50) exit(0);
		descend(walker, 0);
	}];
}

int main(int count UNUSED, char **arguments)
{
	descend([Walker new], !strcmp(arguments[1], "stored"));
	return 0;
}
