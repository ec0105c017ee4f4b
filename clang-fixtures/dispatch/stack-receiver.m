/* A struct whose first word is a class is a receiver. Sending to it, changing its class, locking
 * it and associating with it touch nothing before it. */
#include "root.h"

@interface First : Root @end
@implementation First
- (long)payload { return alive; }
@end
@interface Second : First @end
@implementation Second
- (long)payload { return -[super payload]; }
@end

int main(void)
{
	volatile struct { long before[2]; Class isa; long payload; } frame = { { -1, -1 }, Nil, 5 };
	id object = (id)(void *)&frame.isa;
	frame.isa = objc_lookUpClass("First");
	CHECK_EQ([object payload], 5);
	object_setClass(object, [Second class]);
	@synchronized (object) { CHECK_EQ([object payload], -5); }

	static char key;
	objc_setAssociatedObject(object, &key, [Root class], OBJC_ASSOCIATION_ASSIGN);
	CHECK_EQ(objc_getAssociatedObject(object, &key), [Root class]);
	objc_removeAssociatedObjects(object);
	EXPECT(frame.before[0] == -1 && frame.before[1] == -1 && frame.isa == [Second class]);
	return 0;
}
