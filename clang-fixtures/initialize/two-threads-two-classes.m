/* +initialize holds up only those who message that class. Two threads can each be
 * inside the +initialize of a different class, use the runtime there, and one may
 * wait for the other's class; that class may message back once the first is done.
 * (If each waits for the other from inside +initialize, nothing is promised.)
 * Authority: Apple's documentation of +initialize. */
// test-needs: clang
#include "root.h"
#include "run-threads.h"

enum { ROUNDS = 300 };
static Class first[ROUNDS], second[ROUNDS];
static _Atomic int inside[ROUNDS], second_done[ROUNDS], runs;
static __thread int turn;

@interface Base : Root @end
@implementation Base
+ (void)poke {}
+ (int)secondDone { return second_done[turn]; }
@end

static void initialize(Class self, SEL _cmd UNUSED)
{
	runs++;
	inside[turn]++;
	while (inside[turn] < 2) sched_yield();
	@synchronized (self) { [[Base new] release]; }
	sel_registerName(class_getName(self));
	if (self == first[turn]) CHECK_EQ([second[turn] secondDone], 1);
	else second_done[turn] = 1;
}

static Class make(const char *prefix, int i)
{
	char name[32];
	snprintf(name, sizeof name, "%s%d", prefix, i);
	Class c = objc_allocateClassPair([Base class], name, 0);
	class_addMethod(object_getClass(c), @selector(initialize), (IMP)(void *)initialize, "v16@0:8");
	objc_registerClassPair(c);
	return c;
}

static void *body(void *arg)
{
	for (turn = 0; turn < ROUNDS; turn++) {
		[(arg ? second : first)[turn] poke];
		[(arg ? first : second)[turn] poke];
	}
	return NULL;
}

int main(void)
{
	for (int i = 0; i < ROUNDS; i++) { first[i] = make("First", i); second[i] = make("Second", i); }
	run_threads(2, body);
	CHECK_EQ(runs, 2 * ROUNDS);
	return 0;
}
