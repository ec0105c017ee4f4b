/* When a superclass has grown since a subclass was compiled, the subclass's ivars move past it,
 * those packed into its tail padding and bit-fields included, and stay aligned. */
// test-needs: non-fragile
// test-arc: both
// test-library: grown parts/grown.m
#include "root.h"

@interface Grown : Root { char known; }
- (void)fill;
- (BOOL)isIntact;
@end

@interface Heir : Grown {
@public
	char packed;
	unsigned low : 3, high : 20;
	short number;
	long double wide;
}
@property (retain) id synthesized;
@end
@implementation Heir @end

@interface Last : Heir { @public char tail; } @end
@implementation Last @end

static ptrdiff_t offset_of(const char *name)
{
	return ivar_getOffset(class_getInstanceVariable([Last class], name));
}

int main(void)
{
	KEPT Last *object = [Last new];
	[object fill];
	CHECK_EQ(object->packed + object->low + object->high + object->number + object->tail, 0);
	object->packed = 1;
	object->low = 7;
	object->high = 0xfffff;
	object->number = -2;
	object->wide = 0.5;
	object->tail = 3;
	POOL { object.synthesized = [Last class]; EXPECT(object.synthesized == [Last class]); }
	EXPECT([object isIntact]);
	EXPECT(object->packed == 1 && object->low == 7 && object->high == 0xfffff);
	EXPECT(object->number == -2 && object->wide == 0.5 && object->tail == 3);

	EXPECT(offset_of("packed") > offset_of("last"));
	CHECK_EQ(offset_of("number"), (char *)&object->number - (char *)ADDRESS(object));
	CHECK_EQ((uintptr_t)&object->wide % _Alignof(long double), 0);
	EXPECT(offset_of("tail") < (ptrdiff_t)class_getInstanceSize([Last class]));
	return 0;
}
