// A count that overflows sticks, and an object that is ended twice is named.
// test-case: overflow
// test-skip(checked): under a checker the count is not before the object
// test-case: release-in-dealloc
// test-stderr: libobjc: warning: over-release: the Careless at 0x
// test-case: release-when-freed
// test-skip(checked|diagnosed): the checker reports it first
// test-stderr: libobjc: warning: over-release: the Root at 0x
// test-case: freed-twice
// test-skip(checked|diagnosed): the checker reports it first
// test-exit: abort
// test-stderr: was freed twice
#include "support/objects.h"
#include <stdint.h>

static void check_overflow(void)
{
	id object = new_object(), weak = nil;
	objc_storeWeak(&weak, object);
	// Retaining this often would take a minute, so move the count word to just below its limit.
	intptr_t *word = (intptr_t *)object - 1;
	intptr_t before = *word;
	objc_retain(object);
	intptr_t one = *word - before;
	*word = before + ((intptr_t)1 << 32) * one - 3 * one;
	for (int i = 0; i < 4; i++) objc_retain(object);
	CHECK_OWNERS(object, INTPTR_MAX);
	for (int i = 0; i < 100; i++) objc_release(object);
	CHECK_OWNERS(object, INTPTR_MAX);
	EXPECT(objc_loadWeakRetained(&weak) == object);
	CHECK_EQ(deallocated, 0);
}

static void careless_dealloc(id self, SEL _cmd)
{
	objc_release(self);
	root_dealloc(self, _cmd);
}

int main(UNUSED int argc, char **argv)
{
	if (!strcmp(argv[1], "overflow")) {
		check_overflow();
		return 0;
	}
	Class careless = make_class(root_class(), "Careless");
	ADD_METHOD(careless, dealloc, careless_dealloc, "v@:");
	id object = strcmp(argv[1], "release-in-dealloc") ? new_object() : new_instance(careless);
	objc_release(object);
	if (!strcmp(argv[1], "release-when-freed")) objc_release(object);
	if (!strcmp(argv[1], "freed-twice")) object_dispose(object);
	CHECK_EQ(deallocated, 1);
}
