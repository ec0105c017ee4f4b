/* An atomic getter retains with the property's lock held. It autoreleases, and a setter copies and
 * releases, with the lock free: each of those methods can wait for a thread that uses the property. */
#include "root.h"
#include "run-threads.h"
#include "trace.h"

@interface Holder : Root { id value; }
@property (copy) id value;
@end
@implementation Holder
@synthesize value;
@end

static Holder *holder;
static pthread_t rival;
static volatile int rival_done;

static void *clear_property(void *unused UNUSED)
{
	holder.value = nil;
	rival_done = 1;
	return NULL;
}

static void needs_the_lock_free(const char *method)
{
	run_threads(1, clear_property);
	note(method);
}

@interface Leaving : Root @end
@implementation Leaving
- (id)copyWithZone:(void *) UNUSED zone { needs_the_lock_free("copy"); return [self retain]; }
- (id)copy { return [self copyWithZone:NULL]; }
- (void)dealloc { needs_the_lock_free("dealloc"); [super dealloc]; }
@end

@interface Read : Root @end
@implementation Read
- (id)copyWithZone:(void *) UNUSED zone { return self; }
- (id)copy { return self; }
- (id)retain
{
	rival_done = 0;
	pthread_create(&rival, NULL, clear_property, NULL);
	usleep(20000); /* Only gives the rival its chance to run ahead. */
	note(rival_done ? "overtaken" : "retain");
	return self;
}
- (id)autorelease { pthread_join(rival, NULL); note("autorelease"); return self; }
- (void)release {}
@end

int main(void)
{
	holder = [Holder new];
	id leaving = [Leaving new], read = [Read new];
	holder.value = leaving;
	[leaving release];
	holder.value = nil;
	CHECK_TRACE("copy dealloc");

	holder.value = read;
	CHECK_EQ(holder.value, read);
	CHECK_TRACE("retain autorelease");
	return 0;
}
