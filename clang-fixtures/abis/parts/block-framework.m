/* Like ObjFW's framework, a library that defines the block classes itself, below OFBlock, and lists
 * them in a module that it writes by hand. Its copies are never freed. */
#include "check.h"
#include <Block.h>
#include <objc/runtime.h>

struct Class {
	struct Class *isa;
	const char *superclass, *name;
	long version, flags, size;
	void *rest[10];
};

#define BLOCK_CLASS(symbol, name) \
	static struct Class symbol##Metaclass = {NULL, NULL, name, 8, 2, sizeof(struct Class), {NULL}}; \
	struct Class symbol = {&symbol##Metaclass, "OFBlock", name, 8, 1, 32, {NULL}}

BLOCK_CLASS(_NSConcreteStackBlock, "OFStackBlock");
BLOCK_CLASS(_NSConcreteMallocBlock, "OFMallocBlock");
BLOCK_CLASS(_NSConcreteGlobalBlock, "OFGlobalBlock");

static struct {
	long selector_count;
	void *selectors;
	short class_count, category_count;
	struct Class *entries[4];
} symbols = {0, NULL, 3, 0, {&_NSConcreteStackBlock, &_NSConcreteMallocBlock, &_NSConcreteGlobalBlock, NULL}};

static struct Module {
	long version, size;
	const char *name;
	void *symbols;
} module = {8, sizeof module, NULL, &symbols};

void __objc_exec_class(void *module);
__attribute__((constructor)) static void load(void) { __objc_exec_class(&module); }

/* The count is in the low bits of the flags. */
struct Block {
	struct Class *isa;
	int flags, reserved;
	void *code;
	struct { long reserved, size; } *descriptor;
};

void *_Block_copy(const void *original)
{
	struct Block *block = (struct Block *)original;
	if (block->isa == &_NSConcreteStackBlock) {
		block = memcpy(malloc(block->descriptor->size), block, block->descriptor->size);
		block->isa = &_NSConcreteMallocBlock;
	}
	if (block->isa == &_NSConcreteMallocBlock) block->flags++;
	return block;
}

void _Block_release(const void *block) { ((struct Block *)block)->flags--; }

OBJC_ROOT_CLASS
@interface OFBlock { Class isa; } @end
@implementation OFBlock
+ (Class)class { return self; }
- (int)answer { return 42; }
- (id)copy { return _Block_copy(self); }
- (id)retain { return object_getClass(self) == (Class)&_NSConcreteMallocBlock ? _Block_copy(self) : self; }
- (void)release { if (object_getClass(self) == (Class)&_NSConcreteMallocBlock) _Block_release(self); }
- (unsigned)retainCount { return ((struct Block *)self)->flags & 0xffff; }
@end
