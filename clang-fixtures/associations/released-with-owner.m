/* Associated values are still there during the owner's -dealloc and are released
 * when the owner is destroyed, by its last release or by object_dispose alone. A
 * value's -dealloc may use the associations of other objects.
 * Authority: Apple's documentation of associative references and object_dispose. */
#include "root.h"

static char key;
static id bystander;

@interface Value : Root @end
@implementation Value
- (void)dealloc
{
	objc_setAssociatedObject(bystander, &key, bystander, OBJC_ASSOCIATION_ASSIGN);
	[super dealloc];
}
@end

@interface Owner : Root @end
@implementation Owner
- (void)dealloc
{
	POOL { CHECK(objc_getAssociatedObject(self, &key), "nil"); }
	[super dealloc];
}
@end

static void give(id owner, id value)
{
	objc_setAssociatedObject(owner, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
	objc_release(value);
}

int main(void)
{
	bystander = [Root new];
	id chain = [Value new];
	for (int i = 0; i < 200; i++) { id owner = [Owner new]; give(owner, chain); chain = owner; }
	objc_release(chain);
	CHECK_EQ(live, 1);

	id bare = class_createInstance([Root class], 0);
	give(bare, [Value new]);
	object_dispose(bare);
	CHECK(live == 1, "%ld objects: the value outlived object_dispose of its owner", live);
	return 0;
}
