/* An object is lost only if no chain of pointers leads to it from anywhere that the program can look. */
// test-matrix: few
// test-needs: clang
// test-skip(checked): a checker reports leaks itself
// test-skip(emulated): qemu cannot stop a thread to read its registers
// test-env: OBJC_DIAGNOSTICS=fail-on-leaks,quiet,error-exitcode=3
// test-case: reachable
// test-case: reachable-static
// test-link: static
// test-case: lost
// test-exit: 3
// test-stderr: lost: 1 OnlyWeak (
// test-stderr: lost: 1 InFreedMemory (
// test-stderr: lost: 1 InLostMemory (
// test-stderr: lost: 1 OnEndedThread (
// test-stderr: lost: 1 BelowTheStack (
// test-stderr: lost: 1 OnceSynchronized (
// test-stderr: lost: 1 FirstOfAll (
// test-stderr: lost: 5 Head (
// test-stderr: keeping alive 10 more (
// test-stderr: bytes): 10 Tail
// test-stderr: suppress: lost class:Head frame:lose_lists
#include "root.h"
#include <objc/diagnostics.h>
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

@interface Link : Root { @public id next; }
@end
@implementation Link
@end

#define CLASS(name) @interface name : Link @end @implementation name @end
CLASS(OnlyWeak) CLASS(InFreedMemory) CLASS(InLostMemory) CLASS(OnEndedThread) CLASS(BelowTheStack)
CLASS(OnceSynchronized) CLASS(FirstOfAll) CLASS(Head) CLASS(Tail)

static id volatile global, weak, first;
static __thread id volatile per_thread;
static void *volatile memory[4];
static _Atomic int ready;

/* Returns a block from malloc that ends with `pointer`. */
static void *boxed(void *pointer, size_t words)
{
	void *volatile *box = calloc(words, sizeof *box);
	box[words - 1] = pointer;
	return (void *)box;
}

static void *map(size_t size) { return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); }

NOINLINE static void wipe_stack(void)
{
	volatile char room[1 << 14];
	for (size_t i = 0; i < sizeof room; i++) room[i] = 0;
}

static void *hold_while_asleep(void *unused UNUSED)
{
	id volatile local UNUSED = [Link new];
	per_thread = [Link new];
	memory[3] = boxed([Link new], 3);
	ready++;
	for (;;) pause();
}

/* Memory has only the complement of the address. */
static void *hold_in_register(void *hidden)
{
	uintptr_t address = (uintptr_t)hidden;
	ready++;
	__asm__ volatile("" : "+r"(address));
	address = ~address;
	for (;;) __asm__ volatile("" : "+r"(address));
}

static void sleep_for_good(void)
{
	for (ready++;;) pause();
}

/* The coroutine's stack shares a mapping with what lies below it, as in a pool of stacks. */
static void *hold_below_coroutine(void *unused UNUSED)
{
	enum { PART = 1 << 16 };
	char *pool = map(3 * PART);
	EXPECT(!mprotect(pool, PART, PROT_NONE));
	*(id *)(pool + PART) = [Link new];
	ucontext_t coroutine;
	getcontext(&coroutine);
	coroutine.uc_stack = (stack_t){.ss_sp = pool + 2 * PART, .ss_size = PART};
	makecontext(&coroutine, sleep_for_good, 0);
	setcontext(&coroutine);
	return NULL;
}

NOINLINE static void keep_everywhere(void)
{
	first = [FirstOfAll new];
	global = [Link new];
	((Link *)global)->next = [Link new];
	per_thread = [Link new];
	memory[0] = boxed(boxed(boxed([Link new], 1 << 18), 1), 4);
	memory[1] = &((Link *)[Link new])->next;
	id *mapped = map(1 << 18), *sealed = map(1 << 16);
	*mapped = [Link new], *sealed = [Link new];
	EXPECT(!mprotect(sealed, 1 << 16, PROT_READ));
	objc_setAssociatedObject(global, &ready, [Link new], OBJC_ASSOCIATION_ASSIGN);
	objc_setAssociatedObject([Link class], &ready, [Link new], OBJC_ASSOCIATION_RETAIN);
	objc_autoreleasePoolPush();
	for (int i = 0; i < 2000; i++) objc_autorelease([Link new]);
	pthread_key_t key;
	EXPECT(!pthread_key_create(&key, NULL) && !pthread_setspecific(key, [Link new]));
	pthread_t thread;
	EXPECT(!pthread_create(&thread, NULL, hold_while_asleep, NULL));
	EXPECT(!pthread_create(&thread, NULL, hold_in_register, (void *)~(uintptr_t)[Link new]));
	EXPECT(!pthread_create(&thread, NULL, hold_below_coroutine, NULL));
	while (ready < 3) usleep(1000);
	usleep(20000);
}

static void *lose_and_end(void *unused UNUSED)
{
	id volatile local UNUSED = [OnEndedThread new];
	return NULL;
}

NOINLINE static void lose_below_the_stack(void)
{
	id volatile deep[8192];
	deep[0] = [BelowTheStack new];
	(void)deep;
}

NOINLINE static void lose_lists(void)
{
	for (volatile int i = 0; i < 5; i++) {
		/* The root of a leak need not be its oldest object. */
		Link *tail = [Tail new];
		tail->next = [Tail new];
		((Link *)[Head new])->next = boxed(tail, 2);
	}
}

NOINLINE static void lose_everywhere(void)
{
	objc_initWeak((id *)&weak, [OnlyWeak new]);
	boxed([InLostMemory new], 4);
	@synchronized([OnceSynchronized new]) { first = nil; }
	pthread_t thread;
	EXPECT(!pthread_create(&thread, NULL, lose_and_end, NULL) && !pthread_join(thread, NULL));
	lose_lists();
	lose_below_the_stack();
	free(memory[2] = boxed([InFreedMemory new], 9));
}

int main(int count UNUSED, char **arguments)
{
	keep_everywhere();
	wipe_stack();
	CHECK_EQ(objc_diagnostics_report(), 0);
	if (strcmp(arguments[1], "lost")) return 0;
	lose_everywhere();
	wipe_stack();
	return 0;
}
