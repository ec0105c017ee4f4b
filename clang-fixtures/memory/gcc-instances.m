/* On GCC's runtime an instance is plain malloc memory, in both directions. */
// test-needs: gcc-abi
// test-skip(diagnosed): the diagnostics do not hear of `free`
#include "check.h"
#include <objc/Object.h>
#include <objc/runtime.h>

@interface Cell : Object { @public long value; } @end
@implementation Cell @end

int main(void)
{
	Class cell = objc_getClass("Cell"), made = objc_allocateClassPair(cell, "Made", 0);
	Class root = objc_allocateClassPair(Nil, "MadeRoot", 0);
	objc_registerClassPair(made);
	objc_registerClassPair(root);
	Class duplicate = objc_duplicateClass(root, "Duplicate", 0);
	for (int i = 0; i < 100; i++) {
		free(class_createInstance(cell, i));
		free(class_createInstance(made, i));
		free(class_createInstance(root, i));
		free(class_createInstance(duplicate, i));
		objc_free(class_createInstance(cell, i));
		objc_free(class_createInstance(root, i));
		object_dispose(memcpy(calloc(1, class_getInstanceSize(cell)), &cell, sizeof cell));

		id grown = objc_realloc(class_createInstance(i % 2 ? cell : root, 0), 4096);
		CHECK_EQ(object_getClass(grown), i % 2 ? cell : root);
		memset((char *)grown + sizeof cell, 0, 4096 - sizeof cell);
		object_dispose(grown);
	}
	return 0;
}
