/* Uses blocks, and says which library it ran on. */
#define _GNU_SOURCE
#include "check.h"
#include <Block.h>
#include <dlfcn.h>

typedef int (^Counter)(void);

static Counter counter_from(int start)
{
	__block int next = start;
	Counter step = ^{ return next++; };
	return Block_copy(^{ return step(); });
}

int main(void)
{
	Counter counter = counter_from(7), same = Block_copy(counter);
	Block_release(counter);
	CHECK_EQ(same(), 7);
	CHECK_EQ(same(), 8);
	Block_release(same);
	puts(dlsym(RTLD_DEFAULT, "objc_retain") ? "ours" : "theirs");
	return 0;
}
