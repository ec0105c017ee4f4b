/* A result passed from ARC code straight to ARC code skips the pool. Any other result stays in the
 * pool, even if ARC code later receives the same object from a function that did not autorelease it. */
// test-needs: non-fragile
// test-case: same-image
// test-skip(tsan): instrumented code makes no tail calls
// test-unit: parts/arc-side.m arc=on
// test-case: lazily-bound-library
// test-skip(tsan): instrumented code makes no tail calls
// test-library: arc-side parts/arc-side.m arc=on
// test-library-flags: -Wl,-z,lazy
// test-case: no-tail-calls
// test-needs: O2
// test-unit: parts/arc-side.m arc=on -fno-optimize-sibling-calls -falign-functions=1
// test-case: execute-only
// test-skip(checked): the checker reads the code too
// test-link: lld
// test-link-flags: -Wl,-z,separate-code
// test-unit: parts/arc-side.m arc=on
#include "root.h"
#include <sys/mman.h>

id arc_make(void);
void arc_take(id (*source)(void));

static id borrowed;
static id lend(void) { return borrowed; }
static id make_by_hand(void) { return [[Root new] autorelease]; }

/* In an optimised build each ends in a jump, or has only a short call between a result and a claim. */
NOINLINE static void take_borrowed(void) { arc_take(lend); }
NOINLINE static void lend_then_jump(void) { borrowed = arc_make(); take_borrowed(); }
NOINLINE static void call_in_between(id (*make)(void), id (*volatile unknown)(void))
{
	id (*get)(void) = unknown;
	borrowed = make();
	objc_release(objc_retainAutoreleasedReturnValue(get()));
}

/* Where the system honours this, the code cannot be read, and results stay in the pool. */
static void take_from_unreadable_code(void)
{
	long page = sysconf(_SC_PAGESIZE);
	POOL {
		arc_take(arc_make);
		CHECK_EQ(mprotect((void *)((uintptr_t)arc_take & -page), page, PROT_EXEC), 0);
		arc_take(arc_make);
		objc_release(objc_retainAutoreleasedReturnValue(arc_make()));
	}
	CHECK_EQ(live, 0);
}

int main(int argc UNUSED, char **argv)
{
	if (!strcmp(argv[1], "execute-only")) {
		take_from_unreadable_code();
		return 0;
	}
	POOL {
		for (int i = 0; i < 3; i++) arc_take(arc_make);
		if (strcmp(argv[1], "no-tail-calls")) CHECK_EQ(live, 0);
	}
	POOL {
		for (int i = 0; i < 3; i++) arc_take(make_by_hand);
	}
	CHECK_EQ(live, 0);
	POOL {
		arc_make();
		POOL { arc_make(); }
		CHECK_EQ(live, 1);
	}
	CHECK_EQ(live, 0);
	POOL {
		borrowed = arc_make();
		arc_take(lend);
		CHECK_EQ(live, 1);
		lend_then_jump();
		call_in_between(arc_make, lend);
		CHECK_EQ(live, 3);
	}
	CHECK_EQ(live, 0);
	return 0;
}
