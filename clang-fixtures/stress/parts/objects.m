/* Steps that pass objects between threads. */
#include "stress.h"

/* Too large to copy in one instruction. All its words are equal. */
typedef struct { long words[32]; } Wide;

@interface Mailbox : Tracked { @public id weak; long entered; }
@property (atomic, retain) Tracked *object;
@property (atomic, copy) void (^block)(void);
@property (atomic) Wide wide;
@end

@implementation Mailbox
@synthesize object, block, wide;
@end

static Mailbox *mailboxes[SLOTS];
static long entries_by_worker[THREADS];
static const char keys[2];

static Mailbox *any_mailbox(void) { return mailboxes[random_below(SLOTS)]; }

/* Other threads may own it too, or be about to drop it. */
static Tracked *any_shared_object(void) { return any_mailbox().object; }

void store_weak(void)
{
	id *variable = &any_mailbox()->weak;
	if (random_below(4) == 0) {
		objc_storeWeak(variable, random_below(4) ? any_shared_object() : nil);
		return;
	}
	/* The last release then meets other threads' loads. */
	Tracked *brief = [(random_below(2) ? [Tracked class] : [SelfCounted class]) new];
	EXPECT(objc_storeWeak(variable, brief) == brief);
	objc_release(brief);
}

void load_weak(void)
{
	id *variable = &any_mailbox()->weak;
	for (int repeat = 0; repeat < 16; repeat++) {
		Tracked *object = objc_loadWeakRetained(variable);
		[object checkAlive];
		objc_release(object);
	}
}

void copy_weak(void)
{
	id copy, moved;
	objc_copyWeak(&copy, &any_mailbox()->weak);
	objc_moveWeak(&moved, &copy);
	[objc_loadWeak(&moved) checkAlive];
	objc_destroyWeak(&copy);
	objc_destroyWeak(&moved);
}

void associate(void)
{
	id owner = any_shared_object();
	if (random_below(8) == 0)
		objc_removeAssociatedObjects(owner);
	else
		objc_setAssociatedObject(owner, &keys[random_below(2)], any_new_object(), OBJC_ASSOCIATION_RETAIN);
}

void read_association(void) { [objc_getAssociatedObject(any_shared_object(), &keys[random_below(2)]) checkAlive]; }

void write_properties(void)
{
	Wide wide;
	long word = random_below(1000);
	for (int index = 0; index < 32; index++) wide.words[index] = word;
	any_mailbox().wide = wide;
	any_mailbox().object = any_new_object();
}

void read_properties(void)
{
	Wide wide = any_mailbox().wide;
	CHECK_EQ(wide.words[0], wide.words[31]);
	[any_shared_object() checkAlive];
}

void share_block(void)
{
	Tracked *captured = any_new_object();
	__block long calls = 0;
	void (^inner)(void) = ^{ __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED); };
	any_mailbox().block = ^{
		[captured checkAlive];
		inner();
	};
	inner();
	EXPECT(__atomic_load_n(&calls, __ATOMIC_RELAXED) > 0);
}

void call_block(void) { any_mailbox().block(); }

static void count_entry(Mailbox *mailbox)
{
	long before = mailbox->entered;
	if (random_below(64) == 0) sched_yield();
	mailbox->entered = before + 1;
	entries_by_worker[worker]++;
}

void synchronize(void)
{
	Mailbox *mailbox = any_mailbox();
	@synchronized (any_new_object()) {
		@synchronized (mailbox) {
			@synchronized (mailbox) { count_entry(mailbox); }
		}
	}
}

void throw_through_monitor(void)
{
	Mailbox *mailbox = any_mailbox();
	Tracked *thrown = any_shared_object();
	volatile int stages = 0;
	@try {
		@try {
			@synchronized (mailbox) {
				count_entry(mailbox);
				@throw thrown;
			}
		} @finally {
			stages++;
		}
	} @catch (Tracked *caught) {
		[caught checkAlive];
		stages += caught == thrown;
	}
	CHECK_EQ(stages, 2);
}

void prepare_objects(void)
{
	for (int index = 0; index < SLOTS; index++) {
		mailboxes[index] = [Mailbox new];
		mailboxes[index].object = any_new_object();
		mailboxes[index].block = ^{};
	}
}

void finish_objects(void)
{
	long unaccounted = 0;
	for (int index = 0; index < THREADS; index++) unaccounted += entries_by_worker[index];
	for (int index = 0; index < SLOTS; index++) {
		unaccounted -= mailboxes[index]->entered;
		mailboxes[index].object = nil;
		mailboxes[index].block = nil;
	}
	CHECK_EQ(unaccounted, 0);
	for (int index = 0; index < SLOTS; index++) {
		CHECK_EQ(objc_loadWeakRetained(&mailboxes[index]->weak), nil);
		[mailboxes[index] release];
	}
}
