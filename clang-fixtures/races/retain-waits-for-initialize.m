/* +initialize shares an instance that counts for itself. Another thread that reads it must wait for
 * +initialize without holding the lock that +initialize needs to read it too. */
// test-matrix: few
// test-timeout: 20
// test-case: weak
// test-case: association
// test-case: property
#include "root.h"
#include "run-threads.h"
#include <objc/objc-abi.h>

@interface Holder : Root { @public id weak, strong; } @end
@implementation Holder @end

static const char *route;
static Holder *holder;
static int is_shared, is_initialized;

static ptrdiff_t strong_offset(void) { return (char *)&holder->strong - (char *)holder; }

static void share(id object)
{
	objc_storeWeak(&holder->weak, object);
	objc_setAssociatedObject(holder, &holder, object, OBJC_ASSOCIATION_RETAIN);
	objc_setProperty(holder, NULL, strong_offset(), object, YES, NO);
	__atomic_store_n(&is_shared, 1, __ATOMIC_RELEASE);
}

static id read_shared(void)
{
	if (!strcmp(route, "weak")) return objc_loadWeak(&holder->weak);
	if (!strcmp(route, "association")) return objc_getAssociatedObject(holder, &holder);
	return objc_getProperty(holder, NULL, strong_offset(), YES);
}

@interface Singleton : Root @end
@implementation Singleton
+ (void)initialize
{
	id instance = [self new];
	share(instance);
	usleep(50 * 1000);
	EXPECT(read_shared() == instance);
	[instance release];
	is_initialized = 1;
}
- (id)retain { return [super retain]; }
@end

static void *initialize_or_read(void *is_reader)
{
	POOL {
		if (is_reader) {
			while (!__atomic_load_n(&is_shared, __ATOMIC_ACQUIRE)) sched_yield();
			EXPECT(read_shared() && is_initialized);
		} else {
			[Singleton class];
		}
	}
	return NULL;
}

int main(int argc UNUSED, char **argv)
{
	route = argv[1];
	holder = [Holder new];
	run_threads(2, initialize_or_read);
	return 0;
}
