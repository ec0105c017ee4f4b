// Weak references managed by hand.
#include "support/objects.h"
#include <objc/hooks.h>

static id peek(id *weak)
{
	id object = objc_loadWeakRetained(weak);
	objc_release(object);
	return object;
}

static void references_clear_with_their_object(void)
{
	id first = new_object(), second = new_object();
	id weak = (id)0xbad0, copy = (id)0xbad0, moved = (id)0xbad0, retargeted = nil;
	CHECK_EQ(objc_initWeak(&weak, first), first);
	objc_copyWeak(&copy, &weak);
	objc_moveWeak(&moved, &copy);
	CHECK_EQ(objc_storeWeak(&retargeted, first), first);
	CHECK_EQ(objc_storeWeak(&retargeted, second), second);
	EXPECT(peek(&weak) == first && peek(&moved) == first && !peek(&copy));
	CHECK_OWNERS(first, 1);

	void *pool = objc_autoreleasePoolPush();
	CHECK_EQ(objc_loadWeak(&weak), first);
	objc_release(first);
	CHECK_EQ(peek(&weak), first);
	objc_autoreleasePoolPop(pool);
	EXPECT(!peek(&weak) && !peek(&moved) && !objc_loadWeak(&weak));
	CHECK_EQ(peek(&retargeted), second);

	// Once destroyed, the location is no longer the runtime's to write.
	objc_destroyWeak(&retargeted);
	retargeted = (id)0xbad0;
	objc_release(second);
	CHECK_EQ(retargeted, 0xbad0);
	objc_destroyWeak(&weak);
	objc_destroyWeak(&moved);
	objc_destroyWeak(&copy);
}

static void a_dying_object_cannot_be_reached(void)
{
	id object = new_object(), before, after;
	objc_initWeak(&before, object);
	EXPECT(objc_release_fast_no_destroy_np(object));
	EXPECT(!peek(&before));
	EXPECT(!objc_initWeak(&after, object) && !peek(&after));
	object_dispose(object);
	objc_destroyWeak(&before);
	objc_destroyWeak(&after);
}

static int alive;
static id weak_load_hook(id object) { return alive ? object : nil; }
static id own_retain(METHOD_ARGUMENTS) { return self; }

static void a_class_may_keep_its_own_count(void)
{
	Class cls = make_class(Nil, "SelfCounting");
	ADD_METHOD(cls, retain, own_retain, "@@:");
	ADD_METHOD(cls, release, do_nothing, "v@:");
	struct { long guard; Class isa; } memory = {0x1111, cls};
	id object = (id)&memory.isa, weak;
	objc_initWeak(&weak, object);
	_objc_weak_load = weak_load_hook;
	EXPECT(!peek(&weak));
	alive = 1;
	CHECK_EQ(peek(&weak), object);
	EXPECT(objc_delete_weak_refs(object));
	EXPECT(!peek(&weak));
	CHECK_EQ(memory.guard, 0x1111);
	objc_destroyWeak(&weak);
}

int main(void)
{
	references_clear_with_their_object();
	a_dying_object_cannot_be_reached();
	a_class_may_keep_its_own_count();
}
