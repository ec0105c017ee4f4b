/* Each mistake is reported once for its stack, with the object and the caller; its mended form is not. */
// test-flags(asan): -fsanitize-address-use-after-return=never
// test-env: OBJC_DIAGNOSTICS=check,error-exitcode=3
// test-case: mended
// test-case: planted
// test-exit: 3
// test-stderr: no-pool: the Thing at 0x
// test-stderr: autorelease_one (
// test-stderr: return_one (
// test-stderr: wrong-thread: the autorelease pool 0x
// test-stderr: pop_elsewhere (
// test-stderr(!apple): type-mismatch: -[Thing scale:] was sent to 0x
// test-stderr(!apple): with the types v20@0:8i16, but the method has v24@0:8d16
// test-stderr(!apple): send_types (
// test-stderr: unanswered: nothing answers -[Thing missing], sent to 0x
// test-stderr: send_missing (
// test-stderr: nothing answers -[Thing forwarded]
// test-stderr(blocks): is being kept by retaining it, not copying
// test-stderr(blocks): associate_block (
// test-stderr(blocks): was retained, not copied, and its scope has ended
// test-stderr(blocks): keep_block (
#include "root.h"
#include <Block.h>
#include <errno.h>
#include <objc/diagnostics.h>
#include <pthread.h>

@interface Thing : Root
@end
@implementation Thing
- (void)scale:(double)factor { (void)factor; }
- (unsigned long)size { return 1; }
- (void)present {}
- (void)doesNotRecognizeSelector:(SEL)selector { (void)selector; }
@end

@interface Other : Root
- (void)scale:(int)factor;
- (long)size;
- (void)missing;
- (void)forwarded;
@end

static int is_planted;
static volatile int calls;
static Thing *thing;

/* Keeps a function's last call from becoming a jump, which would take it off the stack. */
#define STAY (calls++)

NOINLINE static void autorelease_one(void)
{
	void *pool = is_planted ? NULL : objc_autoreleasePoolPush();
	objc_autorelease([Thing new]);
	if (pool) objc_autoreleasePoolPop(pool);
	STAY;
}

NOINLINE static void return_and_claim(void)
{
	objc_release(objc_retainAutoreleasedReturnValue(objc_autoreleaseReturnValue([Thing new])));
}

NOINLINE static void return_one(void)
{
	if (is_planted) objc_autoreleaseReturnValue([Thing new]);
	else return_and_claim();
	STAY;
}

NOINLINE static void *pop_elsewhere(void *pool)
{
	objc_autoreleasePoolPop(pool ? pool : objc_autoreleasePoolPush());
	return NULL;
}

static void pop_on_a_thread(void)
{
	void *pool = objc_autoreleasePoolPush();
	pthread_t thread;
	pthread_create(&thread, NULL, pop_elsewhere, is_planted ? pool : NULL);
	pthread_join(thread, NULL);
	objc_autoreleasePoolPop(pool);
}

NOINLINE static void send_types(void)
{
	CHECK_EQ([(Other *)thing size], 1);
	if (is_planted) [(Other *)thing scale:2];
	else [thing scale:2];
	STAY;
}

NOINLINE static void send_missing(void)
{
	if (is_planted) [(Other *)thing missing];
	else [thing present];
	STAY;
}

/* As a Foundation forwards. */
static void forward(Thing *self, SEL selector) { if (is_planted) [self doesNotRecognizeSelector:selector]; }
static IMP find_forwarder(id receiver UNUSED, SEL selector UNUSED) { return (IMP)(void *)forward; }

static void send_forwarded(void)
{
	__objc_msg_forward2 = find_forwarder;
	[(Other *)thing forwarded];
	__objc_msg_forward2 = NULL;
}

#ifdef __BLOCKS__
NOINLINE static void associate_block(void)
{
	int local = calls;
	id block = ^{ return local; };
	objc_setAssociatedObject(thing, &thing, block, is_planted ? OBJC_ASSOCIATION_RETAIN : OBJC_ASSOCIATION_COPY);
	objc_setAssociatedObject(thing, &thing, nil, OBJC_ASSOCIATION_ASSIGN);
}

static id volatile kept_block;

NOINLINE static void keep_block(void)
{
	int local = calls;
	id block = ^{ return local; };
	/* ARC does this with a parameter. */
	objc_retain(block);
	[thing present];
	objc_release(block);
	kept_block = is_planted ? objc_retain(block) : Block_copy(block);
}
#endif

NOINLINE static void check(void (*mistake)(void), int findings)
{
	long before = objc_diagnostics_count_findings();
	for (volatile int round = 0; round < 2; round++) {
		mistake();
		CHECK_EQ(objc_diagnostics_count_findings() - before, is_planted ? findings : 0);
	}
}

int main(int count UNUSED, char **arguments)
{
	is_planted = !strcmp(arguments[1], "planted");
	thing = [Thing new];
	check(autorelease_one, 1);
	check(return_one, 1);
	check(pop_on_a_thread, 1);
#ifdef __NEXT_RUNTIME__
	check(send_types, 0);
#else
	check(send_types, 1);
#endif
	errno = EDOM;
	check(send_missing, 1);
	CHECK_EQ(errno, EDOM);
	check(send_forwarded, 1);
#ifdef __BLOCKS__
	check(associate_block, 1);
	check(keep_block, 1);
#endif
	return 0;
}
