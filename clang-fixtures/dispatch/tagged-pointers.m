/* A pointer with a tag in its low bits is an immortal instance of the class registered for the tag. */
#include "results.h"
#include "root.h"

@interface Small : Root @end
@implementation Small
- (long)value { return (intptr_t)self >> OBJC_SMALL_OBJECT_SHIFT; }
- (long double)extended { return [self value]; }
- (Big)big { return (Big){ { [self value] } }; }
@end
@interface Negated : Small @end
@implementation Negated
- (long)value { return -[super value]; }
@end

static id tagged(uintptr_t tag, long value) { return (id)(value << OBJC_SMALL_OBJECT_SHIFT | tag); }

int main(void)
{
	EXPECT(objc_registerSmallObjectClass_np([Small class], 1));
	EXPECT(objc_registerSmallObjectClass_np([Negated class], 6));
	EXPECT(!objc_registerSmallObjectClass_np([Negated class], 1));

	for (long n = 0; n < 3; n++) {
		CHECK_EQ([tagged(1, n) value], n);
		CHECK_EQ([tagged(6, n) value], -n);
		CHECK_EQ([tagged(6, n) extended], -n);
		CHECK_EQ([tagged(1, n) big].part[0], n);
	}

	id small = tagged(1, 42), weak;
	EXPECT(object_getClass(small) == [Small class]);
	object_setClass(small, [Negated class]);
	CHECK_EQ([small value], 42);
	POOL { CHECK_EQ(objc_autorelease(objc_retain(small)), small); }
	objc_initWeak(&weak, small);
	objc_release(small);
	CHECK_EQ(objc_loadWeakRetained(&weak), small);
	objc_destroyWeak(&weak);
	@synchronized (small) { objc_setAssociatedObject(small, &weak, small, OBJC_ASSOCIATION_ASSIGN); }
	CHECK_EQ(objc_getAssociatedObject(small, &weak), small);
	return 0;
}
