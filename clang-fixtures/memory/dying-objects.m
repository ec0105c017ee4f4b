/* Once -dealloc has begun, weak references read nil, no new one can be made, and an autorelease
 * does not reach the pool. That holds however the class counts, and wherever the object is; with a
 * count of its own, it holds from the class's first weak reference. */
#include "root.h"

static id earlier;
static int is_allocated, deallocations;

@interface Dying : Root @end
@implementation Dying
- (void)dealloc
{
	id weak = nil;
	CHECK_EQ(objc_loadWeakRetained(&earlier), nil);
	CHECK_EQ(objc_storeWeak(&weak, self), nil);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	CHECK_EQ(objc_retainAutorelease(self), self);
	CHECK_EQ(objc_retainAutoreleaseReturnValue(self), self);
	CHECK_EQ(objc_arc_autorelease_count_np(), 0);
	deallocations++;
	if (!is_allocated) { objc_destructInstance(self); return; }
	[super dealloc];
}
@end

@interface CallsSuper : Dying @end
@implementation CallsSuper
- (id)retain { return [super retain]; }
- (void)release { [super release]; }
@end

@interface CountsItself : Dying { long extra_owners; } @end
@implementation CountsItself
- (id)retain { extra_owners++; return self; }
- (void)release { if (extra_owners) extra_owners--; else [self dealloc]; }
@end

/* Its -dealloc keeps it for reuse. */
@interface Recycled : CountsItself @end
@implementation Recycled
- (void)dealloc { if (!alive) [super dealloc]; }
@end

static void check_class(Class cls)
{
	for (int i = 3; i >= 0; i--) POOL {
		void *room[8] = { NULL };
		is_allocated = i / 2;
		id object = is_allocated ? [cls new] : objc_constructInstance(cls, room);
		if (i % 2) CHECK_EQ(objc_storeWeak(&earlier, object), object);
		deallocations = 0;
		objc_release(object);
		CHECK_EQ(deallocations, 1);
	}
}

int main(void)
{
	check_class([Dying class]);
	check_class([CallsSuper class]);
	check_class([CountsItself class]);
	CHECK_EQ(live, 0);

	id recycled = [Recycled new];
	for (int i = 0; i < 3; i++) {
		CHECK_EQ(objc_storeWeak(&earlier, recycled), recycled);
		objc_release(objc_loadWeakRetained(&earlier));
		objc_release(recycled);
		CHECK_EQ(objc_loadWeakRetained(&earlier), nil);
	}
	object_dispose(recycled);
	return 0;
}
