// Blocks as the code of methods.
// test-needs: blocks
#include "support/objects.h"
#include <Block.h>

static void the_block_gets_self_and_the_arguments(id object, long captured)
{
	IMP sum = imp_implementationWithBlock((id)^(id self, long a, double b) {
		return self == object ? captured + a + b : 0;
	});
	ADD_METHOD(root_class(), add:and:, sum, "d@:qd");
	EXPECT(AS(double (*)(id, SEL, long, double), objc_msgSend)(object, SELECTOR(add:and:), 20, 0.5) == 120.5);

	IMP big = imp_implementationWithBlock((id)^(id self, long a) { return (Big){(long)self, a, captured, 4}; });
	Big result = AS(Big (*)(id, SEL, long), big)(object, SELECTOR(big:), 7);
	EXPECT(result.a == (long)object && result.b == 7 && result.c == captured && result.d == 4);
	EXPECT(imp_removeBlock(big));
}

static void the_imp_owns_its_block(void)
{
	typedef __attribute__((NSObject)) struct objc_object *Retained;
	Retained object = new_object();
	id (^block)(id) = Block_copy(^(UNUSED id self) { return (id)object; });
	IMP imp = imp_implementationWithBlock((id)block);
	Block_release(block);
	CHECK_EQ(imp_getBlock(imp), block);
	CHECK_OWNERS(object, 2);
	EXPECT(imp_removeBlock(imp));
	CHECK_OWNERS(object, 1);
	EXPECT(!imp_getBlock(imp) && !imp_removeBlock(imp));
	EXPECT(!imp_getBlock(AS_IMP(return_1)) && !imp_removeBlock(AS_IMP(return_1)));
}

static void there_is_no_limit(id object)
{
	enum { COUNT = 10000 };
	static IMP imps[COUNT];
	for (int round = 0; round < 2; round++) {
		for (long i = 0; i < COUNT; i++)
			imps[i] = imp_implementationWithBlock((id)^(UNUSED id self) { return i + round; });
		for (long i = 0; i < COUNT; i++) {
			CHECK_EQ(call_long(imps[i], object, NULL), i + round);
			EXPECT(imp_removeBlock(imps[i]));
		}
	}
}

static void the_method_encoding_comes_from_the_block(void)
{
	// In C, id is encoded as a pointer to a struct; a block argument is encoded as an object.
	char *types = block_copyIMPTypeEncoding_np((id)^(UNUSED void (^self)(void), UNUSED double value) { return 1; });
	ADD_METHOD(root_class(), typed:, do_nothing, types);
	free(types);
	Method method = class_getInstanceMethod(root_class(), SELECTOR(typed:));
	CHECK_EQ(method_getNumberOfArguments(method), 3);
	CHECK_COPIED_STR(method_copyReturnType(method), "i");
	CHECK_COPIED_STR(method_copyArgumentType(method, 1), ":");
	CHECK_COPIED_STR(method_copyArgumentType(method, 2), "d");
	EXPECT(!block_copyIMPTypeEncoding_np((id)^{}));
	EXPECT(!block_copyIMPTypeEncoding_np((id)^(UNUSED int number) {}));
}

int main(void)
{
	the_block_gets_self_and_the_arguments(new_object(), 100);
	the_imp_owns_its_block();
	there_is_no_limit(new_object());
	the_method_encoding_comes_from_the_block();
}
