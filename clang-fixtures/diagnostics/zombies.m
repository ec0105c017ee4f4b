/* Each use of a freed object stops the program, and says where the object was freed. */
// test-matrix: few
// test-env: OBJC_DIAGNOSTICS=zombies
// test-case: message
// test-matrix: all
// test-needs: O2 !old-clang !ios
// test-exit: abort
// test-stderr: zombie: -[Victim poke] reached the Victim at 0x
// test-stderr: freed at:
// test-stderr: -[Victim dealloc] (
// test-stderr: drop (
// test-case: super
// test-exit: abort
// test-stderr: zombie: -[Heir poke] reached
// test-case: retain
// test-exit: abort
// test-stderr: zombie: -[Victim retain] reached
// test-case: release
// test-env: OBJC_DIAGNOSTICS=zombies,error-exitcode=9
// test-exit: 9
// test-stderr: zombie: -[Victim release] reached
// test-case: autorelease
// test-exit: abort
// test-stderr: zombie: -[Victim autorelease] reached
// test-case: dispose
// test-exit: abort
// test-stderr: was freed twice
// test-stderr: drop (
// test-case: call-block
// test-needs: blocks
// test-exit: abort
// test-stderr: was called after it was freed
// test-case: copy-block
// test-needs: blocks
// test-exit: abort
// test-stderr: zombie: -[block retain] reached
// test-case: release-block
// test-needs: blocks
// test-exit: abort
// test-stderr: zombie: -[block release] reached
// test-case: mended
// test-needs: native
// test-skip(checked): it measures memory, which a checker adds to
#include "root.h"
#include <Block.h>
#include <sys/resource.h>

/* Counting after a call keeps the caller on the stack. */
static volatile int drops;

@interface Victim : Root
- (void)poke;
@end
@implementation Victim
- (void)poke {}
- (void)dealloc
{
	objc_release(objc_retain(self));
	[super dealloc];
	drops++;
}
@end

@interface Heir : Victim
@end
@implementation Heir
- (void)poke
{
	objc_release(self);
	[super poke];
}
@end

NOINLINE static void drop(id object)
{
	objc_release(object);
	drops++;
}

static void free_a_gibibyte(void)
{
	for (int i = 0; i < 16 * 1024; i++) object_dispose(class_createInstance([Victim class], 64 * 1024));
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	EXPECT(usage.ru_maxrss < 100 * 1024);
}

int main(int count UNUSED, char **arguments)
{
#define IS(name) !strcmp(arguments[1], name)
	Victim *victim = [Victim new];
	[victim poke];
	drop(victim);
	/* Without the quarantine, this would take the victim's place. */
	[Victim new];
	if (IS("message")) [victim poke];
	if (IS("super")) [(Heir *)[Heir new] poke];
	if (IS("retain")) objc_retain(victim);
	if (IS("release")) objc_release(victim);
	if (IS("autorelease")) objc_autorelease(victim);
	if (IS("dispose")) object_dispose(victim);
#ifdef __BLOCKS__
	int (^block)(void) = Block_copy(^{ return count; });
	Block_release(block);
	if (IS("call-block")) block();
	if (IS("copy-block")) block = Block_copy(block);
	if (IS("release-block")) Block_release(block);
#endif
	if (IS("mended")) free_a_gibibyte();
	return 0;
}
