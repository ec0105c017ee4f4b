/* A heap block holds what -retain gave for a captured object, which for a stack block under a
 * Foundation is its copy. */
// test-needs: blocks
#include "root.h"
#include <Block.h>

typedef long (^Reader)(void);

static id copying_retain(id self, SEL _cmd UNUSED) { return _Block_copy(self); }

NOINLINE static Reader wrap(Root *object, id *original)
{
	id inner = *original = ^{ return object->alive; };
	return Block_copy(^{ return inner == *original ? 0 : ((Reader)inner)(); });
}

int main(void)
{
	class_addMethod(objc_lookUpClass("_NSBlock"), @selector(retain), (IMP)(void *)copying_retain, "@16@0:8");
	Root *object = [Root new];
	id original;
	Reader outer = wrap(object, &original);
	[object release];
	CHECK_EQ(outer(), ALIVE);
	Block_release(outer);
	CHECK_EQ(live, 0);
	return 0;
}
