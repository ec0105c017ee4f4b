// NSAutoreleasePool shares the runtime's stack of pools, and an abandoned one is not leaked.
// test-link: nsobject
// test-case: works
// test-case: no-pool
// test-stderr: pool
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <pthread.h>

static int things_freed, pools_freed;

@interface Thing : NSObject @end
@implementation Thing
- (void)dealloc { things_freed++; [super dealloc]; }
@end

@interface Pool : NSAutoreleasePool { @public long own; } @end
@implementation Pool
- (void)dealloc { pools_freed++; [super dealloc]; }
@end

static void freed(int things, int pools)
{
	CHECK_EQ(things_freed, things);
	CHECK_EQ(pools_freed, pools);
	things_freed = pools_freed = 0;
}

static void *abandon_pools(UNUSED void *unused)
{
	for (int i = 0; i < 3; i++) {
		[Pool new];
		[[Thing new] autorelease];
	}
	return NULL;
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "no-pool")) [[Thing new] autorelease];

	Pool *outer = [Pool new];
	outer->own = -1;
	[outer addObject:[Thing new]];
	Pool *inner = [[Pool alloc] init];
	[NSAutoreleasePool addObject:[Thing new]];
	objc_autorelease([Thing new]);
	[inner release];
	freed(2, 1);

	void *token = objc_autoreleasePoolPush();
	abandon_pools(NULL);
	objc_autoreleasePoolPop(token);
	freed(3, 3);

#ifdef __clang__
	@autoreleasepool { [[Thing new] autorelease]; }
	freed(1, 0);
#endif

	abandon_pools(NULL);
	[outer drain];
	freed(4, 4);

	pthread_t thread;
	pthread_create(&thread, NULL, abandon_pools, NULL);
	pthread_join(thread, NULL);
	freed(3, 3);

	[[Pool alloc] release];
	freed(0, 1);
	return 0;
}
