// Calls that cannot go on say why, then abort.
// test-exit: abort
// test-case: required-class
// test-stderr: NoSuchClass
// test-case: posing
// test-stderr: Impostor
// test-case: mutation
// test-stderr: Collection
// test-case: encoding
// test-stderr: {Unclosed=i
// test-case: memory
// test-stderr: memory
// test-case: uncaught
// test-stderr: Problem
#include "support/objects.h"
#include <objc/objc-exception.h>

int main(UNUSED int argc, char **argv)
{
	const char *name = argv[1];
	if (!strcmp(name, "required-class")) objc_getRequiredClass("NoSuchClass");
	if (!strcmp(name, "posing")) class_pose_as(make_class(root_class(), "Impostor"), root_class());
	if (!strcmp(name, "mutation")) objc_enumerationMutation(new_instance(make_class(Nil, "Collection")));
	if (!strcmp(name, "encoding")) objc_sizeof_type("{Unclosed=i");
	if (!strcmp(name, "memory")) objc_calloc(SIZE_MAX / 2, 4);
	if (!strcmp(name, "uncaught")) objc_exception_throw(new_instance(make_class(Nil, "Problem")));
}
