// The runtime asks the unwinder whether a resolver is already running. That must hold up where the
// stack cannot be unwound.
// test-case: no-tables
// test-flags: -fno-exceptions -fno-asynchronous-unwind-tables -fno-unwind-tables
// test-case: fiber-with-a-wild-base
// test-skip(checked): the checkers are not told of the switches between stacks
#include "support/objects.h"
#include <ucontext.h>

static Class scripted;
static int asked;

static SEL numbered(int number)
{
	char name[32];
	snprintf(name, sizeof name, "method%d", number);
	return sel_registerName(name);
}

static BOOL resolve_after_asking(METHOD_ARGUMENTS, SEL name)
{
	asked++;
	if (!class_getInstanceMethod(scripted, name)) class_addMethod(scripted, name, AS_IMP(return_1), "q@:");
	return YES;
}

// Resolves a chain of different methods, each from within the resolver of the one before.
enum { CHAIN = 200 };
static BOOL resolve_next_first(METHOD_ARGUMENTS, SEL name)
{
	if (++asked < CHAIN) EXPECT(class_getInstanceMethod(scripted, numbered(asked)));
	EXPECT(!class_getInstanceMethod(scripted, name));
	return class_addMethod(scripted, name, AS_IMP(return_1), "q@:");
}

static ucontext_t main_context;

// Some fiber libraries put such a return address under a fiber's first frame.
__attribute__((noinline)) static void run_on_wild_base(void)
{
	((void *volatile *)__builtin_frame_address(0))[1] = (void *)0xdeaddead0000;
	EXPECT(class_getInstanceMethod(scripted, numbered(0)));
	setcontext(&main_context);
	abort();
}

int main(UNUSED int argc, char **argv)
{
	scripted = make_class(root_class(), "Scripted");
	if (!strcmp(argv[1], "no-tables")) {
		ADD_METHOD(metaclass_of(scripted), resolveInstanceMethod:, resolve_after_asking, "C@::");
		CHECK_EQ(SEND(long, new_instance(scripted), absent), 1);
		EXPECT(asked >= 1 && asked <= 4);
		return 0;
	}
	ADD_METHOD(metaclass_of(scripted), resolveInstanceMethod:, resolve_next_first, "C@::");
	static char stack[1 << 21];
	ucontext_t fiber;
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
	makecontext(&fiber, run_on_wild_base, 0);
	CHECK_EQ(swapcontext(&main_context, &fiber), 0);
	CHECK_EQ(asked, CHAIN);
}
