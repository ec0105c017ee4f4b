// A bad encoding stops the program with a message that quotes it.
// test-matrix: few
// test-exit: abort
// test-case: truncated
// test-stderr: type encoding "{S=i" ends too early
// test-case: unexpected
// test-stderr: type encoding "^x" has an unexpected 'x'
// test-case: offset
// test-stderr: type encoding "16@0:8" has an unexpected '1'
// test-case: deep
// test-stderr: [1[1..." nests more than 128 levels deep
// test-case: huge
// test-stderr: describes a type that is too large
// test-case: vector
// test-stderr: type encoding "[2]" does not tell the type's size
// test-case: scalar
// test-stderr: type encoding "i" is not a struct or a union
// test-case: named
// test-stderr: (U=ii)" is not a struct or a union
// test-case: member
// test-stderr: type encoding "{S=ii" ends too early
// test-case: huge-member
// test-stderr: type encoding "{S=[600000000c]i}" describes a type that is too large
// test-case: no-member
// test-stderr: needs objc_layout_structure_next_member to have found a member
// test-case: null
// test-stderr: a type encoding is null
#include "check.h"
#include <objc/encoding.h>

static void walk(const char *type)
{
	struct objc_struct_layout layout;
	objc_layout_structure(type, &layout);
	while (objc_layout_structure_next_member(&layout)) {}
	objc_layout_structure_get_info(&layout, NULL, NULL, NULL);
}

int main(int argc, char **argv)
{
	static char deep[1000001];
	for (size_t i = 0; i + 1 < sizeof deep; i += 2) memcpy(deep + i, "[1", 2);

	EXPECT(argc == 2);
	if (!strcmp(argv[1], "truncated")) objc_sizeof_type("{S=i");
	if (!strcmp(argv[1], "unexpected")) objc_skip_argspec("^x");
	if (!strcmp(argv[1], "offset")) objc_skip_typespec("16@0:8");
	if (!strcmp(argv[1], "deep")) objc_alignof_type(deep);
	if (!strcmp(argv[1], "huge")) objc_promoted_size("[18446744073709551615c]");
	if (!strcmp(argv[1], "vector")) objc_sizeof_type("[2]");
	if (!strcmp(argv[1], "scalar")) walk("i");
	if (!strcmp(argv[1], "named")) walk("\"name\"(U=ii)");
	if (!strcmp(argv[1], "member")) walk("{S=ii");
	if (!strcmp(argv[1], "huge-member")) walk("{S=[600000000c]i}");
	if (!strcmp(argv[1], "no-member")) walk("{S=i}");
	if (!strcmp(argv[1], "null")) objc_skip_typespec(NULL);
	FAIL("the encoding was accepted");
}
