/* A library with ARC. With BLOCKS, it has the Foundation copy a stack block, and messages another. */
#import <Foundation/Foundation.h>

static int answer;

__attribute__((noinline)) static void set_answer(int value)
{
#ifdef BLOCKS
	[[NSBlockOperation blockOperationWithBlock:^{ answer = value; }] start];
	[(__bridge id)(__bridge void *)^{ answer = value; } self];
#else
	answer = [@(value) intValue];
#endif
}

int run_plug_in(int count, __attribute__((unused)) char **arguments)
{
	@autoreleasepool { set_answer(count); }
	return answer != count;
}
