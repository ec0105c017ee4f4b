/* __weak variables, ivars and properties become nil with their object, with or without ARC, and
 * one that has gone away is not written to. */
// test-needs: non-fragile
// test-arc: both
// test-flags: -fobjc-weak
#include "root.h"

@interface Watcher : Root { @public __weak id ivar; }
@property (weak) id property;
@end
@implementation Watcher @end

int main(void)
{
	KEPT id target = [Root new];
	KEPT Watcher *watcher = [Watcher new], *early = [Watcher new];
	__weak id local = target;
	POOL {
		watcher->ivar = early->ivar = target;
		watcher.property = early.property = target;
		EXPECT(local == target && watcher->ivar == target && watcher.property == target);
	}
	size_t size = class_getInstanceSize([Watcher class]);
	RELEASE(early);
	unsigned char *volatile reused = memset(malloc(size + 16), 0xff, size + 16);
	RELEASE(target);
	POOL { EXPECT(!local && !watcher->ivar && !watcher.property); }
	for (size_t i = 0; i < size + 16; i++) CHECK_EQ(reused[i], 0xff);
	free(reused);
	RELEASE(watcher);
	CHECK_EQ(live, 0);
	return 0;
}
