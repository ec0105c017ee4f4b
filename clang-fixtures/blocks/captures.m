/* A copied block keeps the objects and blocks that it captures until its last release. A __block
 * object variable keeps its object only under ARC. */
// test-needs: blocks
// test-arc: both
#include "root.h"
#include <Block.h>

typedef long (^Reader)(void);
static Reader stored;

#ifdef UNDER_ARC
#define STORE(block) (stored = (block))
enum { KEPT_BY_BYREF = 1 };
#else
#define STORE(block) (stored = Block_copy(block))
enum { KEPT_BY_BYREF = 0 };
#endif

NOINLINE static void capture_nested(void)
{
	Root *object = AUTORELEASED([Root new]);
	Reader inner = ^{ return object->alive; };
	STORE(^{ return inner() + 1; });
}

NOINLINE static void capture_byref(void)
{
	__block id object = AUTORELEASED([Root new]);
	STORE(^{ return (long)(object != nil); });
}

int main(void)
{
	POOL { capture_nested(); }
	CHECK_EQ(stored(), ALIVE + 1);
	CHECK_STR(object_getClassName(stored), "_NSConcreteMallocBlock");
	CHECK_STR(class_getName(class_getSuperclass(object_getClass(stored))), "_NSBlock");
	RELEASE(stored);
	CHECK_EQ(live, 0);

	POOL { capture_byref(); }
	CHECK_EQ(live, KEPT_BY_BYREF);
	CHECK_EQ(stored(), 1);
	RELEASE(stored);
	CHECK_EQ(live, 0);
	return 0;
}
