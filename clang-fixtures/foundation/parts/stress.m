/* Weak loads race last releases, among operation queues and observers. Each object ends exactly once. */
#include "root.h"
#include "run-threads.h"
#import <Foundation/Foundation.h>

enum { THREADS = 4, VARIABLES = 4 };
static long rounds, made, ended, enqueued, operated;

#define COUNT(variable) __atomic_add_fetch(&variable, 1, __ATOMIC_SEQ_CST)

@protocol Subject
- (void)check;
@end

@interface Item : Root <Subject>
@property int value;
@end
@implementation Item
- (void)check { CHECK_EQ(alive, ALIVE); }
- (void)observeValueForKeyPath:(NSString *)UNUSED path ofObject:(id)object change:(NSDictionary *)UNUSED change
	context:(void *)UNUSED context { [object check]; }
- (void)notice:(NSNotification *)note { [note.object check]; }
- (void)dealloc { COUNT(ended); }
@end

/* It gets the -release below, which ARC does not let it declare. */
@interface Proxy : NSProxy <Subject> { volatile int has_ended; } @end
@implementation Proxy
- (void)check { EXPECT(!has_ended); }
- (void)dealloc
{
	EXPECT(!has_ended++);
	COUNT(ended);
}
@end

BOOL drop_owner(void *object) __asm__("NSDecrementExtraRefCountWasZero");

static void own_release(void *self, SEL _cmd UNUSED)
{
	if (drop_owner(self)) ((void (*)(void *, SEL))(void *)objc_msgSend)(self, sel_registerName("dealloc"));
}

static __weak id<Subject> shared[VARIABLES];
static NSOperationQueue *queue;

static void be_observed(Item *item, NSNotificationCenter *center)
{
	KEPT Item *observer = [Item new];
	COUNT(made);
	[item addObserver:observer forKeyPath:@"value" options:0 context:NULL];
	[center addObserver:observer selector:@selector(notice:) name:@"changed" object:item];
	item.value++;
	[center postNotificationName:@"changed" object:item];
	[center removeObserver:observer];
	[item removeObserver:observer forKeyPath:@"value"];
}

static void enqueue(id<Subject> strong, __weak id<Subject> weak)
{
	COUNT(enqueued);
	[queue addOperationWithBlock:^{
		[strong check];
		[weak check];
		COUNT(operated);
	}];
}

static void *work(void *number)
{
	unsigned seed = (unsigned)(long)number;
	NSNotificationCenter *center;
	@autoreleasepool { center = [NSNotificationCenter new]; }
	for (long round = 0; round < rounds; round++) @autoreleasepool {
		int choice = rand_r(&seed) % 256;
		KEPT id<Subject> subject = choice % 4 == 3 ? (id)[Proxy alloc] : [Item new];
		COUNT(made);
		shared[rand_r(&seed) % VARIABLES] = subject;
		if (choice == 0) be_observed((Item *)subject, center);
		if (choice == 1) enqueue(subject, shared[0]);
		for (int i = 0; i < VARIABLES; i++) [shared[i] check];
	}
	return NULL;
}

int main(int count UNUSED, char **arguments)
{
	rounds = atol(arguments[1]);
	class_addMethod([Proxy class], sel_registerName("release"), (IMP)(void *)own_release, "Vv16@0:8");
	@autoreleasepool {
		queue = [NSOperationQueue new];
		queue.maxConcurrentOperationCount = 2;
		/* The Foundation sets its observing up with no lock. */
		COUNT(made);
		be_observed([Item new], [NSNotificationCenter defaultCenter]);
		run_threads(THREADS, work);
		[queue waitUntilAllOperationsAreFinished];
	}
	/* A queue's thread lets go of its last operation a moment after that has finished. */
	for (int tries = 0; __atomic_load_n(&ended, __ATOMIC_SEQ_CST) < made && tries < 2000; tries++) usleep(5000);
	CHECK_EQ(operated, enqueued);
	CHECK_EQ(ended, made);
	return 0;
}
