/* Each association policy assigns, retains or copies as its name says, on objects
 * and on classes, for any number of keys. Setting nil, removing all, and the
 * owner's deallocation release what was held. The owner's class stays the same.
 * Authority: Apple's documentation of objc_setAssociatedObject. */
#include "root.h"

@interface Value : Root { @public int generation; } @end
@implementation Value
- (id)copy { Value *v = [Value new]; v->generation = generation + 1; return v; }
@end
@interface Owner : Root @end
@implementation Owner @end

static char keys[1000];
static const objc_AssociationPolicy owning[] = { OBJC_ASSOCIATION_RETAIN_NONATOMIC,
	OBJC_ASSOCIATION_RETAIN, OBJC_ASSOCIATION_COPY_NONATOMIC, OBJC_ASSOCIATION_COPY };

static void fill(id owner)
{
	for (int i = 0; i < 1000; i++) {
		id v = [Value new];
		objc_setAssociatedObject(owner, &keys[i], v, owning[i % 4]);
		[v release];
	}
}

static void exercise(id owner)
{
	long base = live;
	Class cls = object_getClass(owner);
	id loose = [Value new];
	objc_setAssociatedObject(owner, keys, loose, OBJC_ASSOCIATION_ASSIGN);
	POOL { CHECK_EQ(objc_getAssociatedObject(owner, keys), loose); }
	[loose release];
	CHECK_EQ(live, base);

	fill(owner);
	fill(owner);
	CHECK_EQ(live, base + 1000);
	CHECK_EQ(object_getClass(owner), cls);
	POOL {
		for (int i = 0; i < 1000; i++)
			CHECK_EQ(((Value *)objc_getAssociatedObject(owner, &keys[i]))->generation, i % 4 >= 2);
		CHECK_EQ(objc_getAssociatedObject(owner, &cls), nil);
	}
	for (int i = 0; i < 10; i++) objc_setAssociatedObject(owner, &keys[i], nil, owning[i % 4]);
	CHECK_EQ(live, base + 990);
	objc_removeAssociatedObjects(owner);
	CHECK_EQ(live, base);
	CHECK_EQ(objc_getAssociatedObject(owner, &keys[500]), nil);
}

int main(void)
{
	id owner = [Owner new];
	exercise(owner);
	exercise([Owner class]);

	objc_setAssociatedObject([Root class], keys, owner, OBJC_ASSOCIATION_ASSIGN);
	CHECK_EQ(objc_getAssociatedObject([Owner class], keys), nil);
	CHECK_EQ(objc_getAssociatedObject(owner, keys), nil);

	fill(owner);
	[owner release];
	CHECK_EQ(live, 0);
	return 0;
}
