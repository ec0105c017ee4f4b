/* The quick stack walk tells callers apart, also through a frame whose size varies. A static program
 * gets function names, and one with debugging information gets lines. */
// test-env: OBJC_DIAGNOSTICS=live
// test-stderr: 300 allocated at:
// test-stderr: 200 allocated at:
// test-stderr: 100 allocated at:
// test-stderr: +[Root alloc] (
// test-stderr: on_a_varying_frame (
// test-case: static
// test-link: static
// test-case: lines
// test-flags: -g
// test-stderr: sites.m:22)
#include "root.h"
#include <alloca.h>

static id volatile last;
static volatile int calls;

/* The directive above names the line of this send. */
NOINLINE static void make(void) { last = [Root alloc]; }
NOINLINE static void one_way(void) { make(), calls += 1; }
NOINLINE static void another_way(void) { make(), calls += 2; }

NOINLINE static void on_a_varying_frame(int size)
{
	char *volatile room = alloca(size);
	memset(room, 0, size);
	make();
	calls++;
}

int main(void)
{
	objc_release([Root new]);
	for (volatile int i = 0; i < 300; i++) {
		one_way();
		if (i < 200) another_way();
		if (i < 100) on_a_varying_frame(4000 - i * 32);
	}
	return 0;
}
