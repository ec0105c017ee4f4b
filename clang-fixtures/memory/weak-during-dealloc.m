/* Once an object has begun deallocation, weak references to it read nil, and
 * storing it in a weak variable stores and returns nil. A balanced retain and
 * release inside -dealloc do not deallocate it again.
 * Authority: clang's ARC specification (objc_storeWeak, objc_initWeak,
 * objc_loadWeakRetained, objc_copyWeak, objc_moveWeak). */
#include "root.h"

static id before, stored, fresh, copied, moved, to_bystander, bystander;
static int deallocs;

@interface Dying : Root @end
@implementation Dying
- (void)dealloc
{
	deallocs++;
	objc_copyWeak(&copied, &before);
	CHECK_EQ(objc_loadWeakRetained(&before), nil);
	CHECK_EQ(objc_loadWeakRetained(&copied), nil);
	CHECK_EQ(objc_initWeak(&fresh, self), nil);
	CHECK_EQ(objc_storeWeak(&stored, self), nil);
	objc_moveWeak(&moved, &fresh);
	objc_release(objc_retain(self));
	CHECK_EQ(objc_storeWeak(&to_bystander, bystander), bystander);
	[super dealloc];
}
@end

int main(void)
{
	bystander = [Root new];
	for (int watched = 0; watched < 2; watched++) {
		id o = [Dying new];
		objc_initWeak(&before, watched ? o : nil);
		objc_initWeak(&stored, bystander);
		objc_release(o);
		CHECK_EQ(deallocs, watched + 1);
		id reuse = [Dying new]; /* Likely to take the same address. */
		id *all[] = { &before, &stored, &fresh, &copied, &moved };
		for (int i = 0; i < 5; i++) {
			CHECK_EQ(objc_loadWeakRetained(all[i]), nil);
			objc_destroyWeak(all[i]);
		}
		object_dispose(reuse);
	}
	objc_release(bystander);
	CHECK_EQ(objc_loadWeakRetained(&to_bystander), nil);
	return 0;
}
