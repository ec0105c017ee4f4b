/* A tracing hook sees each send, may ask for the result or replace the method, and disturbs neither
 * arguments, results nor exceptions. */
// test-skip(asan): AddressSanitizer warns of swapcontext
// test-skip(valgrind): tracing asks the kernel whether it may read past a coroutine's stack, which valgrind reports
#include "root.h"
#include <errno.h>
#include <objc/hooks.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct { long words[200]; } Large;
typedef struct { double x, y; } Pair;

@interface Traced : Root
@end
@implementation Traced
- (long)depth:(long)n { return n ? [self depth:n - 1] + 1 : 0; }
- (Large)reverse:(Large)given plus:(long)extra
{
	Large result;
	for (int i = 0; i < 200; i++) result.words[i] = given.words[199 - i] + extra;
	return result;
}
- (Pair)swap:(Pair)pair { return (Pair){pair.y, pair.x}; }
- (long double)half:(long double)value { return value / 2; }
- (double)sum:(int)count, ...
{
	va_list rest;
	va_start(rest, count);
	double sum = 0;
	while (count--) sum += va_arg(rest, double);
	va_end(rest);
	return sum;
}
- (void)fail { @throw self; }
@end

@interface Deeper : Traced
@end
@implementation Deeper
- (long)depth:(long)n { return n == 100 ? [super depth:0] + 7 : -1; }
@end

static long entered, returned, last_result;
static IMP answer;
static Traced *object;

static IMP hook(id receiver, SEL selector, IMP method, int returning, void *result)
{
	EXPECT(method == class_getMethodImplementation([Traced class], selector) ||
	       method == class_getMethodImplementation(object_getClass(receiver), selector));
	char text[64];
	snprintf(text, sizeof text, "%f %Lf", 1.5 * entered, 2.5L);
	if (returning) last_result = (long)result;
	++*(returning ? &returned : &entered);
	return answer;
}

static long stand_in(id self UNUSED, SEL _cmd UNUSED, long n) { return -n; }

#define CHECK_CALLS(before, after) do { \
	CHECK_EQ(entered, before); \
	CHECK_EQ(returned, after); \
	entered = returned = 0; \
} while (0)

static void check_signatures(void)
{
	SEL selectors[] = {@selector(reverse:plus:), @selector(swap:), @selector(half:), @selector(sum:)};
	for (int i = 0; i < 4; i++) CHECK_EQ(objc_registerTracingHook(selectors[i], hook), 0);
	Large large;
	for (int i = 0; i < 200; i++) large.words[i] = i;
	large = [object reverse:large plus:5];
	for (int i = 0; i < 200; i++) CHECK_EQ(large.words[i], 204 - i);
	Pair pair = {1, 2};
	pair = [object swap:pair];
	EXPECT(pair.x == 2 && pair.y == 1);
	EXPECT([object half:5] == 2.5L);
	EXPECT([object sum:12, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12.] == 78);
	CHECK_CALLS(4, 4);
}

static void in_coroutine(void) { CHECK_EQ([object depth:1], 1); }

/* Nothing above this stack can be read. */
static void check_another_stack(void)
{
	enum { SIZE = 256 * 1024 };
	char *stack = mmap(NULL, 2 * SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	EXPECT(mprotect(stack, SIZE, PROT_READ | PROT_WRITE) == 0);
	ucontext_t inside, outside;
	getcontext(&inside);
	inside.uc_stack.ss_sp = stack;
	inside.uc_stack.ss_size = SIZE;
	inside.uc_link = &outside;
	makecontext(&inside, in_coroutine, 0);
	swapcontext(&outside, &inside);
	CHECK_CALLS(2, 2);
}

int main(void)
{
	object = [Traced new];
	CHECK_EQ([object depth:3], 3);
	CHECK_EQ(objc_registerTracingHook(NULL, hook), EINVAL);
	CHECK_EQ(objc_registerTracingHook(@selector(depth:), hook), 0);
	CHECK_EQ([object depth:3], 3);
	CHECK_CALLS(4, 0);

	answer = (IMP)(void *)stand_in;
	CHECK_EQ([object depth:3], -3);
	CHECK_CALLS(1, 0);

	answer = (IMP)1;
	CHECK_EQ([object depth:3], 3);
	CHECK_EQ(last_result, 3);
	CHECK_CALLS(4, 4);
	CHECK_EQ([(Deeper *)[Deeper new] depth:100], 7);
	CHECK_CALLS(2, 2);

	long (*kept)(id, SEL, long) = (void *)objc_msg_lookup(object, @selector(depth:));
	for (int i = 0; i < 2; i++) CHECK_EQ(kept(object, @selector(depth:), 0), 0);
	CHECK_CALLS(2, 2);

	check_signatures();
	check_another_stack();

	objc_registerTracingHook(@selector(fail), hook);
	id caught = nil;
	@try { [object fail]; } @catch (id thrown) { caught = thrown; }
	EXPECT(caught == object);
	CHECK_CALLS(1, 0);

	objc_registerTracingHook(@selector(depth:), NULL);
	CHECK_EQ([object depth:3], 3);
	CHECK_CALLS(0, 0);
	return 0;
}
