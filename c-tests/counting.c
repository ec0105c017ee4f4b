// Retaining, releasing, and autorelease pools.
#include "support/objects.h"

static void the_last_release_deallocates(void)
{
	deallocated = 0;
	id object = new_object();
	CHECK_OWNERS(object, 1);
	CHECK_EQ(objc_retain(object), object);
	CHECK_EQ(objc_retain_fast_np(object), object);
	CHECK_OWNERS(object, 3);
	objc_release(object);
	objc_release_fast_np(object);
	CHECK_EQ(deallocated, 0);
	objc_release(object);
	objc_release_fast_np(new_object());
	CHECK_EQ(deallocated, 2);

	object = objc_retain(new_object());
	EXPECT(!objc_release_fast_no_destroy_np(object));
	EXPECT(objc_release_fast_no_destroy_np(object));
	CHECK_OWNERS(object, 0);
	CHECK_EQ(deallocated, 2);
	object_dispose(object);
}

static void nil_and_classes_are_not_counted(void)
{
	void *pool = objc_autoreleasePoolPush();
	objc_release(nil);
	EXPECT(!objc_retain(nil) && !objc_autorelease(nil) && !objc_retainAutorelease(nil));
	EXPECT(!objc_autoreleaseReturnValue(nil) && !objc_retainAutoreleaseReturnValue(nil));
	EXPECT(!objc_retainAutoreleasedReturnValue(nil) && !objc_unsafeClaimAutoreleasedReturnValue(nil));
	EXPECT(!objc_retainBlock(nil));
	CHECK_EQ(objc_arc_autorelease_count_np(), 0);
	objc_autoreleasePoolPop(pool);

	deallocated = 0;
	objc_release((id)root_class());
	objc_release((id)root_class());
	CHECK_EQ(deallocated, 0);
}

static void a_strong_store_owns_its_value(void)
{
	deallocated = 0;
	id slot = nil, object = new_object();
	CHECK_EQ(objc_storeStrong(&slot, object), object);
	objc_release(object);
	objc_storeStrong(&slot, slot);
	CHECK_OWNERS(slot, 1);
	objc_storeStrong(&slot, nil);
	EXPECT(!slot && deallocated == 1);
}

static void pools_nest(void)
{
	id object = new_object(), other = new_object();
	void *outer = objc_autoreleasePoolPush();
	CHECK_EQ(objc_retainAutorelease(object), object);
	void *inner = objc_autoreleasePoolPush();
	for (int i = 0; i < 5000; i++) CHECK_EQ(objc_autorelease(objc_retain(object)), object);
	objc_retainAutorelease(other);
	CHECK_EQ(objc_arc_autorelease_count_np(), 5002);
	CHECK_EQ(objc_arc_autorelease_count_for_object_np(object), 5001);
	objc_autoreleasePoolPop(inner);
	CHECK_OWNERS(object, 2);

	// GNUstep's -emptyPool pops a token and goes on using it.
	objc_retainAutorelease(other);
	objc_autoreleasePoolPop(inner);
	CHECK_OWNERS(other, 1);
	CHECK_OWNERS(object, 2);

	objc_autoreleasePoolPush();
	objc_retainAutorelease(other);
	objc_autoreleasePoolPop(outer);
	CHECK_OWNERS(object, 1);
	CHECK_OWNERS(other, 1);
	CHECK_EQ(objc_arc_autorelease_count_np(), 0);
}

// Whether a result is handed over or goes through the pool, the count ends up the same.
static void return_values_balance(void)
{
	id object = new_object();
	void *pool = objc_autoreleasePoolPush();
	CHECK_EQ(objc_retainAutoreleasedReturnValue(objc_retainAutoreleaseReturnValue(object)), object);
	CHECK_EQ(objc_unsafeClaimAutoreleasedReturnValue(objc_autoreleaseReturnValue(objc_retain(object))), object);
	CHECK_EQ(objc_retainAutoreleaseReturnValue(object), object);
	objc_autoreleasePoolPop(pool);
	CHECK_OWNERS(object, 2);
	objc_retainAutoreleasedReturnValue(object);
	objc_unsafeClaimAutoreleasedReturnValue(object);
	CHECK_OWNERS(object, 3);
}

static int retains, releases, autoreleases;
static id custom_retain(METHOD_ARGUMENTS) { retains++; return objc_retain_fast_np(self); }
static void custom_release(METHOD_ARGUMENTS) { releases++; objc_release_fast_np(self); }
static id custom_autorelease(METHOD_ARGUMENTS) { autoreleases++; return self; }

static void overrides_get_messages_even_when_added_late(void)
{
	Class parent = make_class(root_class(), "Custom");
	id object = new_instance(make_class(parent, "CustomChild"));
	objc_release(objc_retain(object));
	ADD_METHOD(parent, retain, custom_retain, "@@:");
	ADD_METHOD(parent, release, custom_release, "v@:");
	ADD_METHOD(parent, autorelease, custom_autorelease, "@@:");
	objc_release(objc_autorelease(objc_retain(object)));
	EXPECT(retains == 1 && releases == 1 && autoreleases == 1);

	ADD_METHOD(parent, _ARCCompliantRetainRelease, do_nothing, "v@:");
	objc_release(objc_retain(object));
	EXPECT(retains == 1 && releases == 1);
	CHECK_OWNERS(object, 1);
}

int main(void)
{
	the_last_release_deallocates();
	nil_and_classes_are_not_counted();
	a_strong_store_owns_its_value();
	pools_nest();
	return_values_balance();
	overrides_get_messages_even_when_added_late();
}
