/* gnustep-2 gives a bit-field the encoding of its storage type. Writing that whole type at the
 * ivar's offset, as key-value coding does, must touch no other offset's ivar and stay in the object. */
// test-needs: gnustep-2
#include "root.h"

#include <objc/encoding.h>

@interface Packed : Root {
@public
	short first;
	unsigned one : 1, two : 1;
	unsigned after;
	unsigned low : 12, high : 4;
	char letter;
	long double wide;
	char bytes[15];
	unsigned long last : 1;
}
@end
@implementation Packed @end

@interface Heir : Packed { @public char inherited; unsigned tail : 2; } @end
@implementation Heir @end

static ptrdiff_t check_room(Class cls, ptrdiff_t end)
{
	unsigned count;
	Ivar *ivars = class_copyIvarList(cls, &count);
	ptrdiff_t previous = -1;
	for (unsigned i = 0; i < count; i++) {
		ptrdiff_t offset = ivar_getOffset(ivars[i]);
		EXPECT(offset == previous || offset >= end);
		previous = offset;
		end = offset + objc_sizeof_type(ivar_getTypeEncoding(ivars[i]));
		EXPECT(end <= (ptrdiff_t)class_getInstanceSize(cls));
	}
	free(ivars);
	return end;
}

int main(void)
{
	check_room([Heir class], check_room([Packed class], sizeof(Class)));

	KEPT Heir *object = [Heir new];
	object->first = -1;
	object->two = 1;
	object->low = 0xabc;
	object->high = 5;
	object->letter = 'x';
	object->wide = 0.5;
	object->last = 1;
	object->tail = 3;
	EXPECT(object->first == -1 && !object->one && object->two && !object->after);
	EXPECT(object->low == 0xabc && object->high == 5 && object->letter == 'x' && object->wide == 0.5);
	EXPECT(object->last && !object->inherited && object->tail == 3);
	CHECK_EQ((uintptr_t)&object->after % _Alignof(unsigned), 0);
	CHECK_EQ((uintptr_t)&object->wide % _Alignof(long double), 0);
	return 0;
}
