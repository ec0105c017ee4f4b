// An object thrown under any ABI passes through any other and is caught under any third.
// test-needs: gnustep-2.2
// test-library: v2 parts/frames.m -DABI=v2
// test-library: v2xx parts/frames.m -DABI=v2xx language=objective-c++
// test-library: v1 parts/frames.m -DABI=v1 abi=gnustep-1.9
// test-library: early parts/frames.m -DABI=early abi=gnustep-1.6
// test-library: objfw parts/frames.m -DABI=objfw abi=objfw
// test-library: clang_gcc parts/frames.m -DABI=clang_gcc abi=gcc
// test-library: gcc parts/frames.m -DABI=gcc compiler=gcc
// test-library: apple parts/frames.m -DABI=apple abi=macosx-10.15
// test-library: applexx parts/frames.m -DABI=applexx abi=macosx-10.15 language=objective-c++
// test-unit: parts/cxx.cc
#include "parts/cxx.h"
#include "parts/frames.h"
#include "support/faults.h"

extern const Frames v2_frames, v2xx_frames, v1_frames, early_frames, objfw_frames, apple_frames, applexx_frames,
	gcc_frames, clang_gcc_frames;
static const Frames *const abis[] = {&v2_frames, &v2xx_frames, &v1_frames, &early_frames, &objfw_frames,
	&apple_frames, &applexx_frames, &gcc_frames, &clang_gcc_frames};
enum { COUNT = sizeof abis / sizeof *abis };

static const Frames *thrower, *inner, *outer;
static Root *grave;
static int steps;

static void throw_it(void) { thrower ? thrower->throw_it(grave) : cxx_throw(7); }
static void pass_inner(void) { inner->pass_it(throw_it, &steps); }
static void pass_cxx(void) { cxx_catch_and_rethrow(pass_inner); }
static void pass_outer(void) { outer->pass_it(pass_cxx, &steps); }

int main(void)
{
	grave = [Grave new];
	for (int pair = 0; pair < COUNT * COUNT; pair++) {
		inner = abis[pair / COUNT];
		outer = abis[pair % COUNT];
		for (int i = 0; i < COUNT; i++) {
			thrower = abis[i];
			steps = 0;
			CHECK_EQ(abis[(i + pair) % COUNT]->catch_it(pass_outer), grave);
			CHECK_EQ(steps, 4);
			CHECK_EQ(grave->owners, 1);
		}
		thrower = NULL;
		steps = 0;
		CHECK_EQ(cxx_catch(pass_outer), 7);
		CHECK_EQ(steps, (inner != &clang_gcc_frames) + (outer != &clang_gcc_frames));
		CHECK_EQ(cxx_values_alive(), 0);
		CHECK_EQ(cxx_in_flight(), 0);
	}
	return 0;
}
