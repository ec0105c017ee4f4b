/* Code that counts by hand, in a program that is linked with libobjc-foundation. */
#define _GNU_SOURCE
#include "root.h"
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>
#include <pthread.h>
#include <semaphore.h>

static void timer_owned_by_its_user_info(void)
{
	NSMutableArray *info = [NSMutableArray arrayWithObject:[[Root new] autorelease]];
	NSTimer *timer = [[NSTimer alloc] initWithFireDate:nil interval:1 target:[NSObject class] selector:@selector(class)
		userInfo:[[info mutableCopy] autorelease] repeats:YES];
	[[timer userInfo] addObject:timer];
	[timer release];
	[[NSAutoreleasePool currentPool] emptyPool];
	[timer invalidate];
}

static void stack_blocks(void)
{
	Root *captured = [Root new];
	void (^block)(void) = ^{ CHECK_EQ(captured->alive, ALIVE); };
	[block retain];
	[block retain];
	CHECK_EQ([captured retainCount], 2);
	[block release];
	[block release];
	CHECK_EQ([captured retainCount], 1);
	@autoreleasepool {
		[block retain];
		[block autorelease];
		CHECK_EQ([captured retainCount], 2);
	}
	CHECK_EQ([captured retainCount], 1);
	void (^kept)(void) = [block retain];
	[captured release];
	kept();
	[kept release];
}

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static sem_t is_retaining;
static id weak;

#define LOCKED_COUNTING \
	- (id)retain \
	{ \
		sem_post(&is_retaining); \
		pthread_mutex_lock(&lock); \
		[super retain]; \
		pthread_mutex_unlock(&lock); \
		return self; \
	} \
	- (oneway void)release \
	{ \
		pthread_mutex_lock(&lock); \
		[super release]; \
		pthread_mutex_unlock(&lock); \
	}

@interface Locked : Root @end
@implementation Locked
LOCKED_COUNTING
@end

@interface LockedProxy : NSProxy @end
@implementation LockedProxy
LOCKED_COUNTING
@end

static void *load(void *UNUSED argument) { return objc_loadWeakRetained(&weak); }

/* The only owner lets go, and holds the class's lock, while a weak load is inside -retain. */
static void counting_under_a_lock(void)
{
	id objects[] = { [Locked new], [LockedProxy alloc] };
	for (int i = 0; i < 2; i++) {
		pthread_t thread;
		void *loaded;
		sem_init(&is_retaining, 0, 0);
		objc_storeWeak(&weak, objects[i]);
		pthread_mutex_lock(&lock);
		pthread_create(&thread, NULL, load, NULL);
		sem_wait(&is_retaining);
		[objects[i] release];
		pthread_mutex_unlock(&lock);
		pthread_join(thread, &loaded);
		EXPECT(loaded == objects[i]);
		CHECK_EQ([objects[i] retainCount], 1);
		[objects[i] release];
		EXPECT(!load(NULL));
	}
}

@interface Careless : Root @end
@implementation Careless
- (void)dealloc
{
	[self release];
	EXPECT(!NSDecrementExtraRefCountWasZero(self));
	[super dealloc];
}
@end

static void release_in_dealloc(void) { [[Careless new] release]; }

/* The manual's way to an ivar of a class that gcc compiled. */
static void ivar_by_name(void)
{
	NSDateFormatter *formatter = [[[NSDateFormatter alloc] initWithDateFormat:@"%Y" allowNaturalLanguage:NO] autorelease];
	EXPECT([object_getIvar(formatter, class_getInstanceVariable([NSDateFormatter class], "_dateFormat")) isEqual:@"%Y"]);
}

int main(void)
{
	void (*const checks[])(void) = {
		timer_owned_by_its_user_info, stack_blocks, counting_under_a_lock, release_in_dealloc, ivar_by_name,
	};
	for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
		NSAutoreleasePool *pool = [NSAutoreleasePool new];
		checks[i]();
		[pool release];
		if (live) FAIL("check %zu left %ld objects", i, live);
	}
	return 0;
}
