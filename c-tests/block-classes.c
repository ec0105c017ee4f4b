// Giving the block classes a root class, under libobjc2's names or Apple's.
// test-needs: blocks
// test-case: gnustep
// test-case: apple
#include "support/objects.h"
#include <Block.h>
#include <Block_private.h>

static void check_class(const void *block, const char *name, const char *parent)
{
	Class cls = object_getClass((id)block);
	CHECK_STR(class_getName(cls), name);
	CHECK_EQ(objc_getClass(name), cls);
	CHECK_EQ(class_getSuperclass(cls), objc_getRequiredClass(parent));
	CHECK_EQ(class_getSuperclass(class_getSuperclass(cls)), root_class());
	CHECK_EQ(SEND(long, block, inherited), 1);
	CHECK_EQ(SEND(long, cls, inherited), 1);
}

int main(int argc, char **argv)
{
	ADD_LONG_METHOD(root_class(), inherited, return_1);
	int (^global)(void) = ^{ return 0; }, (^stack)(void) = ^{ return argc; };
	int (^heap)(void) = Block_copy(stack);

	if (!strcmp(argv[1], "gnustep")) {
		EXPECT(objc_create_block_classes_as_subclasses_of(root_class()));
		check_class(global, "_NSConcreteGlobalBlock", "_NSBlock");
		check_class(stack, "_NSConcreteStackBlock", "_NSBlock");
		check_class(heap, "_NSConcreteMallocBlock", "_NSBlock");
		CHECK_STR(class_getName((Class)_NSConcreteAutoBlock), "_NSConcreteAutoBlock");
		CHECK_STR(class_getName((Class)_NSConcreteFinalizingBlock), "_NSConcreteFinalizingBlock");
	} else {
		EXPECT(objc_adopt_block_classes_np(root_class()));
		check_class(global, "__NSGlobalBlock__", "NSBlock");
		check_class(stack, "__NSStackBlock__", "NSBlock");
		check_class(heap, "__NSMallocBlock__", "NSBlock");
	}
	EXPECT(!objc_create_block_classes_as_subclasses_of(make_class(Nil, "SecondRoot")));

	// The root's way of counting must not take over.
	objc_release(objc_retain((id)heap));
	objc_release((id)global);
	CHECK_EQ(heap(), argc);
	objc_release((id)heap);
	CHECK_EQ(deallocated, 0);
}
