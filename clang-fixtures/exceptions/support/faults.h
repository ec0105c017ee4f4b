/* Classes to throw, and ways to see what an exception did. For the main file of a test. */
#include <malloc.h>
#include <objc/objc-arc.h>
#include <objc/objc-exception.h>
#include <objc/runtime.h>
#include <pthread.h>

#include "check.h"

#define NOINLINE __attribute__((noinline))

/* clang's gcc ABI compiles @finally and `@catch (id)` alike, as a handler for anything, and merges
 * the cleanups inside with it. Only objects may enter, so others need the cleanups in another frame. */
#if defined(__clang__) && !defined(__OBJC2__) && !defined(__OBJFW_RUNTIME_ABI__)
#define CLANG_GCC_ABI 1
#define HOLDS_CLEANUPS NOINLINE static
#else
#define CLANG_GCC_ABI 0
#define HOLDS_CLEANUPS __attribute__((always_inline)) static inline
#endif

/* Instances that have not been deallocated. */
static long live;

/* Counts for itself, so that every retain and release by the runtime shows in `owners`. */
__attribute__((objc_root_class))
@interface Root {
	Class isa;
@public
	long owners;
}
+ (id)new;
+ (Class)class;
- (id)retain;
- (void)release;
- (id)autorelease;
- (void)dealloc;
@end

@implementation Root
+ (id)new
{
	Root *object = class_createInstance(self, 0);
	object->owners = 1;
	__atomic_add_fetch(&live, 1, __ATOMIC_SEQ_CST);
	return object;
}
+ (Class)class { return self; }
- (id)retain
{
	EXPECT(__atomic_fetch_add(&owners, 1, __ATOMIC_SEQ_CST) > 0);
	return self;
}
- (void)release
{
	long left = __atomic_sub_fetch(&owners, 1, __ATOMIC_SEQ_CST);
	EXPECT(left >= 0);
	if (left == 0) [self dealloc];
}
- (id)autorelease { return objc_autorelease(self); }
- (void)dealloc
{
	__atomic_sub_fetch(&live, 1, __ATOMIC_SEQ_CST);
	object_dispose(self);
}
@end

@interface Fault : Root @end
@implementation Fault @end
@interface Grave : Fault @end
@implementation Grave @end
@interface Unrelated : Root @end
@implementation Unrelated @end

UNUSED NOINLINE static void raise_object(UNUSED id object) { @throw object; }

static __thread char trace[64];
static inline void note(const char *step) { strcat(trace, step); }
#define CHECK_TRACE(steps) do { CHECK_STR(trace, steps); trace[0] = 0; } while (0)

/* Fails if running `body` over and over takes more and more of the heap. */
static inline void check_no_leak(void (*body)(void))
{
	enum { ROUNDS = 200, SMALLEST_BLOCK = 32 };
	for (int i = 0; i < 10; i++) body();
	size_t before = mallinfo2().uordblks;
	for (int i = 0; i < ROUNDS; i++) body();
	long growth = mallinfo2().uordblks - before;
	if (growth >= ROUNDS * SMALLEST_BLOCK / 2) FAIL("%d rounds kept %ld bytes", ROUNDS, growth);
}

static inline void *run_thread(void *(*body)(void *), void *argument)
{
	pthread_t thread;
	void *result;
	CHECK_EQ(pthread_create(&thread, NULL, body, argument), 0);
	CHECK_EQ(pthread_join(thread, &result), 0);
	return result;
}

static inline void *take_monitor(void *object)
{
	@synchronized ((id)object) {}
	return NULL;
}

/* Hangs if this thread still holds the object's monitor. */
static inline void check_unlocked(id object) { run_thread(take_monitor, object); }
