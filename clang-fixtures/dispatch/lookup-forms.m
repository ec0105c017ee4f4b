/* The functions that look a method up without calling it agree with a send, initialise the class,
 * follow later changes, and give nil a method that returns zero. */
#include "root.h"
#include <objc/objc-abi.h>
#include <objc/slot.h>

static int initialized;

@interface Base : Root @end
@implementation Base
+ (void)initialize { initialized++; }
- (long)number { return 1; }
@end
@interface Derived : Base @end
@implementation Derived
- (long)number { return 2; }
@end

static long three(id self UNUSED, SEL _cmd UNUSED) { return 3; }

static long call(IMP imp, id receiver)
{
	return ((long (*)(id, SEL))(void *)imp)(receiver, @selector(number));
}

int main(void)
{
	SEL number = @selector(number);
	Class base = objc_lookUpClass("Base");
	id object = class_createInstance(objc_lookUpClass("Derived"), 0), nobody = nil;
	struct objc_super above = { object, base };

	CHECK_EQ(initialized, 0);
	CHECK_EQ(call(objc_msg_lookup(object, number), object), 2);
	CHECK_EQ(initialized, 2);
	CHECK_EQ(call(objc_msg_lookup_sender(&object, number, nil)->method, object), 2);
	CHECK_EQ(call(objc_msg_lookup_super(&above, number), object), 1);
	CHECK_EQ(call(objc_slot_lookup_super(&above, number)->method, object), 1);

	class_replaceMethod(base, number, (IMP)(void *)three, "q16@0:8");
	CHECK_EQ(call(objc_msg_lookup(object, number), object), 2);
	CHECK_EQ(call(objc_msg_lookup_super(&above, number), object), 3);
	CHECK_EQ(call(objc_slot_lookup_super(&above, number)->method, object), 3);

	struct objc_super above_nobody = { nil, base };
	CHECK_EQ(call(objc_msg_lookup(nil, number), nil), 0);
	CHECK_EQ(call(objc_msg_lookup_sender(&nobody, number, nil)->method, nil), 0);
	CHECK_EQ(call(objc_msg_lookup_super(&above_nobody, number), nil), 0);
	return 0;
}
