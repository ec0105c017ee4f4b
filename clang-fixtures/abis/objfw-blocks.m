// Blocks are instances of ObjFW's classes, whichever library the dynamic linker searches first.
// test-needs: objfw
// test-library: framework parts/block-framework.m
// test-case: framework-first
// test-env: LD_PRELOAD={dir}/framework.so
// test-case: runtime-first
// test-env: LD_PRELOAD={prefix}/lib/libobjc.so.4.6
#include "check.h"
#include <objc/objc-arc.h>

@protocol Block
+ (Class)class;
- (int)answer;
- (id)copy;
- (unsigned)retainCount;
@end

static void check_class(id block, const char *name)
{
	CHECK_STR(object_getClassName(block), name);
	EXPECT(object_getClass(block) == objc_getClass(name));
	CHECK_EQ([block answer], 42);
}

int main(int count, UNUSED char **arguments)
{
	int (^on_stack)(void) = ^{ return count; };
	check_class(^{}, "OFGlobalBlock");
	check_class(on_stack, "OFStackBlock");

	int (^copy)(void) = objc_retainBlock(on_stack);
	check_class(copy, "OFMallocBlock");
	EXPECT(objc_retainBlock(copy) == copy && [copy copy] == copy && objc_retain(copy) == copy);
	CHECK_EQ([copy retainCount], 4);
	for (int i = 0; i < 3; i++) objc_release(copy);
	CHECK_EQ([copy retainCount], 1);
	CHECK_EQ(copy(), count);
	static id kept UNUSED;
	*(volatile id *)&kept = copy;

	// ObjFW's test runner does this.
	Class *classes = objc_copyClassList(NULL);
	for (Class *cls = classes; *cls; cls++) EXPECT([*cls class] == *cls);
	free(classes);
	return 0;
}
