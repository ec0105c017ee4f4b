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
#include "root.h"

id arc_make(void);
void arc_take(id (*source)(void));

static id borrowed;
static id lend(void) { return borrowed; }
static id make_by_hand(void) { return [[Root new] autorelease]; }

int main(int argc UNUSED, char **argv)
{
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
	}
	CHECK_EQ(live, 0);
	return 0;
}
