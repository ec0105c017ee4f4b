/* The root class, which accounts for every object. */
#include "stress.h"

enum State { UNBORN, ALIVE, FREED };

/* Relaxed throughout, so that the ledger hides no race from ThreadSanitizer. */
static _Atomic char *ledger;
static atomic_long entries;
static long capacity;

void open_ledger(long most_objects)
{
	capacity = most_objects;
	EXPECT(ledger = calloc(capacity, 1));
}

long close_ledger(void)
{
	for (long serial = 0; serial < entries; serial++)
		if (ledger[serial] != FREED) FAIL("object %ld was never freed", serial);
	free(ledger);
	return entries;
}

@implementation Tracked
+ (Class)class { return self; }
+ (id)new
{
	Tracked *object = class_createInstance(self, 0);
	object->serial = atomic_fetch_add_explicit(&entries, 1, memory_order_relaxed);
	EXPECT(object->serial < capacity);
	atomic_store_explicit(&ledger[object->serial], ALIVE, memory_order_relaxed);
	return object;
}
- (void)dealloc
{
	CHECK_EQ(atomic_exchange_explicit(&ledger[serial], FREED, memory_order_relaxed), ALIVE);
	object_dispose(self);
}
- (void)checkAlive { CHECK_EQ(atomic_load_explicit(&ledger[serial], memory_order_relaxed), ALIVE); }
- (long)plugIn { return 0; }
- (void)_ARCCompliantRetainRelease {}
- (id)retain { return objc_retain_fast_np(self); }
- (void)release { objc_release_fast_np(self); }
- (id)autorelease { return objc_autorelease(self); }
@end

@implementation SelfCounted
/* The runtime calls this under its locks, so yielding here makes others meet them. */
- (id)retain
{
	if (random_below(64) == 0) sched_yield();
	return [super retain];
}
- (void)release { [super release]; }
@end

Tracked *any_new_object(void) { return [[(random_below(3) ? [Tracked class] : [SelfCounted class]) new] autorelease]; }
