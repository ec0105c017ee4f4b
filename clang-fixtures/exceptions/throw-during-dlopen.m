// One thread throws from a -retain that runs under a property's lock, while a constructor in
// another thread's dlopen wants that lock. The throw must not wait for the dynamic loader, though
// that dlopen has brought a C++ library which the runtime has yet to look into.
// test-needs: clang
// test-matrix: few
// test-plugin: cxx parts/cxx.cc
// test-plugin: cxx parts/calls-back.c
// test-timeout: 10
#include <dlfcn.h>
#include <semaphore.h>

#include "support/faults.h"

static sem_t is_loading, is_retaining;
static int is_armed;

@interface Touchy : Root @end
@implementation Touchy
- (id)retain
{
	if (!__atomic_exchange_n(&is_armed, 0, __ATOMIC_SEQ_CST)) return [super retain];
	sem_post(&is_retaining);
	@throw [Fault class];
}
@end

@interface Holder : Root
{
	id value;
}
@property (retain) id value;
@end
@implementation Holder
@synthesize value;
@end

static Holder *holder;

static void *read_property(UNUSED void *argument)
{
	sem_wait(&is_loading);
	is_armed = 1;
	@try { [holder value]; } @catch (id thrown) { return thrown; }
	return NULL;
}

void while_loading(void)
{
	sem_post(&is_loading);
	sem_wait(&is_retaining);
	holder.value = nil;
}

int main(void)
{
	holder = [Holder new];
	holder.value = [Touchy new];
	sem_init(&is_loading, 0, 0);
	sem_init(&is_retaining, 0, 0);
	pthread_t reader;
	void *thrown;
	CHECK_EQ(pthread_create(&reader, NULL, read_property, NULL), 0);
	EXPECT(dlopen("./cxx.so", RTLD_NOW));
	CHECK_EQ(pthread_join(reader, &thrown), 0);
	CHECK_EQ(thrown, [Fault class]);
	return 0;
}
