/* A superclass's +initialize may message a subclass, whose own +initialize then
 * ends first. Other threads must still wait for the superclass's before they can
 * message the subclass, or inherited methods would see half-made state.
 * Authority: Apple's documentation of +initialize (superclass first; other threads
 * block), and the rule that Apple's runtime states for this very nesting. */
// test-needs: clang
#include "root.h"
#include "run-threads.h"

static _Atomic int child_done, table_ready;

@interface Parent : Root + (int)tableReady; @end
@interface Child : Parent @end

@implementation Parent
+ (void)initialize
{
	[Child tableReady];
	child_done = 1;
	usleep(100000); /* Only gives the other thread its chance to run ahead. */
	table_ready = 1;
}
+ (int)tableReady { return table_ready; }
@end
@implementation Child
+ (void)initialize {}
@end

static void *body(void *arg)
{
	if (!arg) { [Parent tableReady]; return NULL; }
	while (!child_done) sched_yield();
	CHECK_EQ([Child tableReady], 1);
	return NULL;
}

int main(void)
{
	run_threads(2, body);
	return 0;
}
