// A resolver or a hook may leave by longjmp, or switch to another stack. It is asked again
// afterwards, and is still spared the question that it is answering.
// test-case: longjmp
// test-case: initialize
// test-case: fibers
// test-skip(checked): the checkers are not told of the switches between stacks
#include "support/objects.h"
#include <objc/hooks.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

static Class scripted;
static id object;
static int asked;
// Runs inside each hook.
static void (*interruption)(void);

static BOOL resolve(METHOD_ARGUMENTS, SEL name)
{
	asked++;
	interruption();
	int before = asked;
	EXPECT(!class_getInstanceMethod(scripted, name));
	CHECK_EQ(asked, before);
	return NO;
}

static Class supply(const char *name)
{
	asked++;
	interruption();
	int before = asked;
	EXPECT(!objc_getClass(name));
	CHECK_EQ(asked, before);
	return scripted;
}

static IMP forward(id receiver, UNUSED SEL selector)
{
	if (receiver != object) asked++, interruption();
	return AS_IMP(return_1);
}

static void ask_resolver(void) { CHECK_EQ(SEND(long, object, absent), 1); }
static void ask_class_hook(void) { CHECK_EQ(objc_getClass("Absent"), scripted); }
static void ask_forwarding_hook(void) { CHECK_EQ(SEND(long, root_class(), absent), 1); }
static void carry_on(void) {}

// Overwrites the stack that an earlier call used.
__attribute__((noinline)) static void call_at_depth(int depth, void (*function)(void))
{
	volatile char junk[512];
	for (size_t i = 0; i < sizeof junk; i++) junk[i] = 0x41;
	depth ? call_at_depth(depth - 1, function) : function();
	CHECK_EQ(junk[0], 0x41);
}

static jmp_buf way_out;
static void jump_out(void) { longjmp(way_out, 1); }

static void abandon(int depth, void (*ask)(void))
{
	interruption = jump_out;
	if (setjmp(way_out)) return;
	call_at_depth(depth, ask);
	FAIL("the hook was not asked");
}

static void check_answers(int depth, void (*ask)(void))
{
	interruption = carry_on;
	asked = 0;
	call_at_depth(depth, ask);
	CHECK_EQ(asked, 1);
}

static void after_longjmp(void (*ask)(void))
{
	for (int depth = 0; depth < 100; depth++) abandon(depth, ask);
	for (int depth = 0; depth < 20; depth++) {
		abandon(10, ask);
		check_answers(depth, ask);
	}
}

enum { STACK_SIZE = 1 << 18 };
static ucontext_t main_context, fibers[3], *running;

static void suspend(void) { CHECK_EQ(swapcontext(running, &main_context), 0); }
static void resume(ucontext_t *fiber) { CHECK_EQ(swapcontext(&main_context, running = fiber), 0); }

static void start(ucontext_t *fiber, void (*ask)(void))
{
	getcontext(fiber);
	fiber->uc_stack.ss_sp = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	fiber->uc_stack.ss_size = STACK_SIZE;
	fiber->uc_link = &main_context;
	makecontext(fiber, ask, 0);
	resume(fiber);
}

static void among_fibers(void (*ask)(void))
{
	interruption = suspend;
	asked = 0;
	for (int i = 0; i < 3; i++) start(&fibers[i], ask);
	CHECK_EQ(asked, 3);

	// The first to start ends first, and the others never do.
	interruption = carry_on;
	resume(&fibers[0]);
	for (int i = 0; i < 3; i++) munmap(fibers[i].uc_stack.ss_sp, STACK_SIZE);
	check_answers(0, ask);
}

static void initialize(METHOD_ARGUMENTS) { asked++, interruption(); }
static void send_first(void) { CHECK_EQ(SEND(long, object, value), 2); }

// The thread that left the method goes on using the class, as it could from inside.
static void initialize_is_not_run_again(void)
{
	ADD_METHOD(metaclass_of(scripted), initialize, initialize, "v@:");
	ADD_LONG_METHOD(scripted, value, return_2);
	abandon(0, send_first);
	call_at_depth(10, send_first);
	CHECK_EQ(asked, 1);
}

int main(UNUSED int argc, char **argv)
{
	scripted = make_class(root_class(), "Scripted");
	ADD_METHOD(metaclass_of(scripted), resolveInstanceMethod:, resolve, "C@::");
	object = new_instance(scripted);
	_objc_lookup_class = supply;
	__objc_msg_forward2 = forward;
	if (!strcmp(argv[1], "initialize")) return initialize_is_not_run_again(), 0;

	void (*check)(void (*)(void)) = strcmp(argv[1], "fibers") ? after_longjmp : among_fibers;
	check(ask_resolver);
	check(ask_class_hook);
	check(ask_forwarding_hook);
}
