/* With no memory left, a call that can fail returns nil and works again later. Any other says why
 * the program stops; for the runtime's own tables, in the words of Rust's standard library. */
// test-needs: blocks
// test-matrix: few
// test-env: OBJC_HEAP=malloc
// test-skip(checked): the checker needs to supply malloc itself
// test-case: nil
// test-case: pool
// test-exit: abort
// test-stderr: libobjc: out of memory for an autorelease pool
// test-case: shared-variable
// test-skip(diagnosed): the diagnostics run out of memory first
// test-exit: abort
// test-stderr: libobjc: out of memory for a __block variable
// test-case: weak
// test-exit: abort
// test-stderr: memory allocation of
// test-case: cache
// test-exit: abort
// test-stderr: memory allocation of
// test-case: selector
// test-exit: abort
// test-stderr: memory allocation of
#include "root.h"
#include <Block.h>

/* How many more allocations succeed, or -1 for all. */
static volatile long allowance = -1;

/* An allocation of this size always fails. */
enum { LARGE = 1 << 20 };

static int may_allocate(void) { return allowance < 0 || (allowance > 0 && allowance--); }

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void *malloc(size_t size) { return may_allocate() ? __libc_malloc(size) : NULL; }
void *calloc(size_t count, size_t size) { return may_allocate() && size < LARGE ? __libc_calloc(count, size) : NULL; }
void *memalign(size_t alignment, size_t size) { return may_allocate() && size < LARGE ? __libc_memalign(alignment, size) : NULL; }
void *realloc(void *old, size_t size) { return may_allocate() ? __libc_realloc(old, size) : NULL; }

@interface Unused : Root @end
@implementation Unused @end

static void check_nil_results(Root *object)
{
	Class cls = [Root class];
	long (^block)(void) = ^{ return object->alive; };
	allowance = 0;
	EXPECT(!class_createInstance(cls, 0));
	EXPECT(!object_copy(object, 0));
	EXPECT(!_Block_copy(block));
	EXPECT(!imp_implementationWithBlock(block));
	EXPECT(!objc_allocateClassPair(cls, "Made", 0));
	allowance = -1;
	CHECK_EQ(object_getRetainCount_np(object), 1);
	EXPECT(class_createInstance(cls, 0) && _Block_copy(block) && objc_allocateClassPair(cls, "Made", 0));
}

static void copy_a_large_variable(void)
{
	__block struct { char bytes[LARGE]; } shared = { { 0 } };
	allowance = -1;
	_Block_copy(^{ return shared.bytes[0]++; });
}

int main(int argc UNUSED, char **argv)
{
	Root *object = [Root new];
	if (!strcmp(argv[1], "nil")) {
		check_nil_results(object);
		return 0;
	}
	objc_autoreleasePoolPush();
	allowance = 0;
	if (!strcmp(argv[1], "shared-variable")) copy_a_large_variable();
	if (!strcmp(argv[1], "pool")) for (long i = 0; i < 1000000; i++) objc_autorelease(objc_retain(object));
	static Class unallocated[1000];
	id weak = nil;
	for (int i = 0; !strcmp(argv[1], "weak") && i < 1000; i++) {
		unallocated[i] = object_getClass(object);
		objc_storeWeak(&weak, (id)&unallocated[i]);
	}
	if (!strcmp(argv[1], "cache")) [Unused class];
	for (long i = 0; !strcmp(argv[1], "selector") && i < 1000000; i++) {
		char name[32];
		snprintf(name, sizeof name, "name%ld", i);
		sel_registerName(name);
	}
	return 0;
}
