// Blocks in plain C.
// test-needs: blocks
#include "support/objects.h"
#include <Block.h>
#include <Block_private.h>

typedef int (^Counter)(void);
typedef __attribute__((NSObject)) struct objc_object *Retained;

static struct Block_layout *layout_of(const void *block) { return (struct Block_layout *)block; }

static void only_stack_blocks_move(int captured)
{
	Counter global = ^{ return 1; }, stack = ^{ return captured; };
	CHECK_EQ(layout_of(global)->isa, _NSConcreteGlobalBlock);
	CHECK_EQ(layout_of(stack)->isa, _NSConcreteStackBlock);
	CHECK_EQ(Block_copy(global), global);
	Block_release(global);
	EXPECT(!_Block_copy(NULL));
	_Block_release(NULL);

	Counter heap = Block_copy(stack);
	EXPECT(heap != stack && layout_of(heap)->flags & BLOCK_NEEDS_FREE);
	CHECK_EQ(layout_of(heap)->isa, _NSConcreteMallocBlock);
	CHECK_EQ(Block_copy(heap), heap);
	CHECK_EQ(objc_retainBlock((id)heap), heap);
	CHECK_EQ(objc_retain((id)heap), heap);
	CHECK_EQ(objc_retain((id)stack), stack);
	Block_release(heap);
	objc_release((id)heap);
	objc_release((id)heap);
	// libdispatch calls blocks this way.
	CHECK_EQ(AS(int (*)(void *), layout_of(heap)->invoke)(heap), captured);
	Block_release(heap);
}

static void make_counters(Counter *up, Counter *down)
{
	__block int count = 0;
	*up = Block_copy(^{ return ++count; });
	*down = Block_copy(^{ return --count; });
	count = 10;
}

static void block_variables_are_shared(void)
{
	Counter up, down;
	make_counters(&up, &down);
	CHECK_EQ(up(), 11);
	CHECK_EQ(up(), 12);
	Block_release(up);
	CHECK_EQ(down(), 11);
	Block_release(down);
}

static void captures_live_as_long_as_the_block(void)
{
	Retained object = new_object();
	Counter inner = ^{ return (int)object_getRetainCount_np(object); };
	Counter outer = Block_copy(^{ return inner(); });
	CHECK_EQ(outer(), 2);
	for (int i = 0; i < 100000; i++) (void)Block_copy(outer);
	for (int i = 0; i < 100000; i++) Block_release(outer);
	CHECK_EQ(outer(), 2);
	Block_release(outer);
	CHECK_OWNERS(object, 1);

	void *field = NULL;
	_Block_object_assign(&field, object, BLOCK_FIELD_IS_OBJECT | BLOCK_BYREF_CALLER);
	CHECK_EQ(field, object);
	CHECK_OWNERS(object, 1);
	_Block_object_assign(&field, object, BLOCK_FIELD_IS_OBJECT);
	CHECK_OWNERS(object, 2);
	_Block_object_dispose(field, BLOCK_FIELD_IS_OBJECT);
	CHECK_OWNERS(object, 1);
}

static Counter dying;

static void inspect_dying_block(METHOD_ARGUMENTS)
{
	EXPECT(_Block_isDeallocating(dying) && !_Block_tryRetain(dying));
	root_dealloc(self, _cmd);
}

static void a_dying_block_cannot_be_retained(void)
{
	Class cls = make_class(root_class(), "Inspector");
	ADD_METHOD(cls, dealloc, inspect_dying_block, "v@:");
	Retained inspector = new_instance(cls);
	dying = Block_copy(^{ return inspector != nil; });
	objc_release(inspector);
	id weak;
	objc_initWeak(&weak, (id)dying);
	EXPECT(!_Block_isDeallocating(dying) && _Block_tryRetain(dying));
	Block_release(dying);
	CHECK_EQ(deallocated, 0);
	Block_release(dying);
	CHECK_EQ(deallocated, 1);
	EXPECT(!objc_loadWeakRetained(&weak));
	objc_destroyWeak(&weak);
}

static void signatures_are_found_with_and_without_helpers(void)
{
	__block int total = 0;
	void *plain = ^(double value) { return (int)value; }, *helped = ^(int value) { return total + value; };
	EXPECT(_Block_has_signature(plain));
	CHECK_STR(_Block_signature(plain), "i16@?0d8");
	CHECK_STR(block_getType_np(helped), "i12@?0i8");

	struct Block_layout unsigned_block = *layout_of(plain);
	unsigned_block.flags &= ~BLOCK_HAS_SIGNATURE;
	EXPECT(!_Block_has_signature(&unsigned_block) && !_Block_signature(&unsigned_block));
}

int main(int argc, UNUSED char **argv)
{
	only_stack_blocks_move(argc);
	block_variables_are_shared();
	captures_live_as_long_as_the_block();
	a_dying_block_cannot_be_retained();
	signatures_are_found_with_and_without_helpers();
}
