// What the start-up object of libobjc-foundation calls, which programs keep calling for good.
// clang-fixtures/foundation/ tries it all with the real Foundation.
// test-case: forwarding
// test-case: no-foundation
// test-exit: abort
// test-stderr: linked with libobjc-foundation
#include "support/objects.h"
#include <objc/blocks_private.h>
#include <objc/blocks_runtime.h>

void _objc_foundation_block_release(const void *block);
void _objc_foundation_block_object_assign(void *field, const void *captured, int flags);
void _objc_foundation_block_object_dispose(const void *captured, int flags);
bool _objc_foundation_drop_owner(void *object);
void _objc_foundation_start(size_t (*extra_owners)(id), int (*code_in_image)(int, char **));
extern struct objc_class _OBJC_METACLASS__NSConcreteStackBlock;

int main(int count, char **arguments)
{
	if (!strcmp(arguments[count - 1], "no-foundation")) _objc_foundation_start(object_getRetainCount_np, main);
	CHECK_EQ(metaclass_of(objc_lookUpClass("_NSConcreteStackBlock")), &_OBJC_METACLASS__NSConcreteStackBlock);

	struct Block_descriptor descriptor = { .size = sizeof(struct Block_layout) };
	struct Block_layout on_stack = { .isa = &_NSConcreteStackBlock, .descriptor = &descriptor };
	id copy, weak = nil;
	_objc_foundation_block_object_assign(&copy, &on_stack, BLOCK_FIELD_IS_BLOCK);
	objc_storeWeak(&weak, objc_retain(copy));
	_objc_foundation_block_object_dispose(copy, BLOCK_FIELD_IS_BLOCK);
	CHECK_OWNERS(copy, 1);
	_objc_foundation_block_release(copy);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);

	struct { long extra_owners; Class isa; } counted = { 1, root_class() };
	objc_storeWeak(&weak, (id)&counted.isa);
	EXPECT(!_objc_foundation_drop_owner(&counted.isa) && counted.extra_owners == 0);
	EXPECT(_objc_foundation_drop_owner(&counted.isa) && counted.extra_owners == 0);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	return 0;
}
