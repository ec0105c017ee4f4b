// Foundation turns a dead object into an NSZombie, whose class has no counting methods. It must be
// sent them all the same, since it reports each message as that is forwarded.
#include "support/objects.h"
#include <objc/hooks.h>

static SEL forwarded;

static id report(id self, SEL _cmd)
{
	forwarded = _cmd;
	return self;
}

static IMP forward(UNUSED id receiver, UNUSED SEL selector) { return AS_IMP(report); }

int main(void)
{
	__objc_msg_forward2 = forward;
	id object = new_object();
	EXPECT(objc_release_fast_no_destroy_np(object));
	Class zombie = make_class(Nil, "NSZombie");
	ADD_METHOD(zombie, logZombie:, do_nothing, "v@::");
	object_setClass(object, zombie);

	objc_release(object);
	CHECK_STR(sel_getName(forwarded), "release");
	objc_retain(object);
	CHECK_STR(sel_getName(forwarded), "retain");
	objc_autorelease(object);
	CHECK_STR(sel_getName(forwarded), "autorelease");
	object_dispose(object);
}
