// Reading type encodings, with the compiler's own layout as the reference.
#include <check.h>
#include <objc/encoding.h>

struct Inner { short s; double d; };
struct Outer { char c; struct Inner inner; int array[3]; union { char c; long l; } either; char last; };
#define INNER "{Inner=sd}"
#define OUTER "{Outer=c" INNER "[3i](?=cq)c}"

#define CHECK_TYPE(encoding, type) do { \
	CHECK_EQ(objc_sizeof_type(encoding), sizeof(type)); \
	CHECK_EQ(objc_alignof_type(encoding), _Alignof(type)); \
	CHECK_EQ(objc_aligned_size(encoding), sizeof(type)); \
	CHECK_EQ(objc_promoted_size(encoding), (sizeof(type) + 7) / 8 * 8); \
	CHECK_STR(objc_skip_typespec(encoding "16@"), "16@"); \
	CHECK_STR(objc_skip_argspec(encoding "16@"), "@"); \
} while (0)

static void sizes_match_the_compilers(void)
{
	CHECK_TYPE("c", char);
	CHECK_TYPE("B", _Bool);
	CHECK_TYPE("S", unsigned short);
	CHECK_TYPE("ri", const int);
	CHECK_TYPE("q", long long);
	CHECK_TYPE("t", __int128);
	CHECK_TYPE("f", float);
	CHECK_TYPE("D", long double);
	CHECK_TYPE("jf", _Complex float);
	CHECK_TYPE("Ai", _Atomic int);
	CHECK_TYPE("@\"Text\"", id);
	CHECK_TYPE("@?", void *);
	CHECK_TYPE("^{Opaque}", void *);
	CHECK_TYPE("[2[3s]]", short[2][3]);
	CHECK_TYPE("{Inner=\"s\"s\"d\"d}", struct Inner);
	CHECK_TYPE(OUTER, struct Outer);
}

static void qualifiers_and_offsets_are_skipped(void)
{
	CHECK_EQ(objc_get_type_qualifiers("i"), 0);
	CHECK_EQ(objc_get_type_qualifiers("r*"), _F_CONST);
	CHECK_EQ(objc_get_type_qualifiers("N^i"), _F_INOUT);
	CHECK_EQ(objc_get_type_qualifiers("oO@"), _F_OUT | _F_BYCOPY);
	CHECK_EQ(objc_get_type_qualifiers("R@"), _F_BYREF);
	CHECK_EQ(objc_get_type_qualifiers("Vv"), _F_ONEWAY);
	CHECK_STR(objc_skip_type_qualifiers("rnNoORV^i"), "^i");
	CHECK_STR(objc_skip_offset("+24@"), "@");
	CHECK_STR(objc_skip_offset("@"), "@");
}

static void members_are_walked_in_order(void)
{
	static const struct { unsigned offset, alignment; char code; } members[] = {
		{offsetof(struct Outer, c), 1, _C_CHR},
		{offsetof(struct Outer, inner), 8, _C_STRUCT_B},
		{offsetof(struct Outer, array), 4, _C_ARY_B},
		{offsetof(struct Outer, either), 8, _C_UNION_B},
		{offsetof(struct Outer, last), 1, _C_CHR},
	};
	struct objc_struct_layout layout;
	unsigned offset, alignment, size;
	const char *type;
	objc_layout_structure(OUTER, &layout);
	for (int i = 0; i < 5; i++) {
		EXPECT(objc_layout_structure_next_member(&layout));
		objc_layout_structure_get_info(&layout, NULL, NULL, NULL);
		objc_layout_structure_get_info(&layout, &offset, &alignment, &type);
		CHECK_EQ(offset, members[i].offset);
		CHECK_EQ(alignment, members[i].alignment);
		CHECK_EQ(*type, members[i].code);
	}
	EXPECT(!objc_layout_structure_next_member(&layout));
	objc_layout_finish_structure(&layout, &size, &alignment);
	CHECK_EQ(size, sizeof(struct Outer));
	CHECK_EQ(alignment, _Alignof(struct Outer));

	objc_layout_structure("{Empty=}", &layout);
	EXPECT(!objc_layout_structure_next_member(&layout));
}

int main(void)
{
	sizes_match_the_compilers();
	qualifiers_and_offsets_are_skipped();
	members_are_walked_in_order();
}
