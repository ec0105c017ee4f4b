/* Each of the ARC entry points changes the count as clang's specification says, and takes nil. */
#include "root.h"

#define CHECK_COUNT(object, count) CHECK_EQ(object_getRetainCount_np(object), count)

static void counting(id object)
{
	CHECK_EQ(objc_retain(object), object);
	CHECK_COUNT(object, 2);
	CHECK_EQ(objc_retainAutoreleasedReturnValue(object), object);
	CHECK_EQ(objc_unsafeClaimAutoreleasedReturnValue(object), object);
	CHECK_COUNT(object, 3);
	POOL {
		CHECK_EQ(objc_autorelease(object), object);
		CHECK_EQ(objc_autoreleaseReturnValue(object), object);
		CHECK_EQ(objc_retainAutorelease(object), object);
		CHECK_EQ(objc_retainAutoreleaseReturnValue(object), object);
		CHECK_COUNT(object, 5);
	}
	CHECK_COUNT(object, 1);
}

static void strong_variables(void)
{
	id variable = nil, object = [Root new];
	objc_storeStrong(&variable, object);
	objc_release(object);
	objc_storeStrong(&variable, variable);
	EXPECT(variable == object);
	CHECK_COUNT(object, 1);
	objc_storeStrong(&variable, nil);
	EXPECT(!variable);
}

static void weak_variables(void)
{
	id first, copied, moved, object = [Root new], other = [Root new];
	CHECK_EQ(objc_initWeak(&first, object), object);
	objc_copyWeak(&copied, &first);
	objc_moveWeak(&moved, &copied);
	CHECK_EQ(objc_storeWeak(&first, other), other);
	CHECK_COUNT(object, 1);
	POOL { CHECK_EQ(objc_loadWeak(&moved), object); CHECK_COUNT(object, 2); }
	objc_release(object);
	CHECK_EQ(objc_loadWeak(&moved), nil);
	CHECK_EQ(objc_loadWeakRetained(&first), other);
	CHECK_COUNT(other, 2);
	objc_destroyWeak(&first);
	objc_destroyWeak(&moved);
	objc_release(other);
	objc_release(other);
}

static void nil_everywhere(void)
{
	id (*const functions[])(id) = {
		objc_retain, objc_autorelease, objc_retainAutorelease, objc_retainBlock,
		objc_autoreleaseReturnValue, objc_retainAutoreleaseReturnValue,
		objc_retainAutoreleasedReturnValue, objc_unsafeClaimAutoreleasedReturnValue,
	};
	for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) CHECK_EQ(functions[i](nil), nil);
	objc_release(nil);
}

static void classes_are_immortal(void)
{
	for (int i = 0; i < 3; i++) objc_release((id)[Root class]);
	POOL { CHECK_EQ(objc_autorelease(objc_retain((id)[Root class])), [Root class]); }
}

int main(void)
{
	classes_are_immortal();
	id object = [Root new];
	CHECK_EQ((uintptr_t)object % 16, 0);
	counting(object);
	objc_release(object);
	strong_variables();
	weak_variables();
	nil_everywhere();
	CHECK_EQ(live, 0);
	return 0;
}
