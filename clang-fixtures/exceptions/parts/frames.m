// One frame of each kind, under a name that the test gives to each ABI's copy.
#include "frames.h"

#include "check.h"

#define NAMED_(abi, name) abi##_##name
#define NAMED(abi, name) NAMED_(abi, name)

// A file with no class or selector registers nothing, so the runtime would not know its ABI.
__attribute__((objc_root_class))
@interface NAMED(ABI, Marker) { Class isa; } @end
@implementation NAMED(ABI, Marker) @end

static void throw_it(UNUSED id object) { @throw object; }

static id catch_it(void (*body)(void))
{
	@try { body(); } @catch (id caught) { return caught; }
	return nil;
}

static void pass_it(void (*body)(void), int *steps)
{
	@try { body(); } @catch (id caught) { ++*steps; @throw; } @finally { ++*steps; }
}

extern const Frames NAMED(ABI, frames);
const Frames NAMED(ABI, frames) = {throw_it, catch_it, pass_it};
