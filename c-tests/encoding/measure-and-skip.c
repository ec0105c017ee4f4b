// The functions of <objc/encoding.h>, used as Foundation uses them.
#include "check.h"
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

static void sizes(void)
{
	CHECK_EQ(objc_sizeof_type("r{S=cds}16@0:8"), 24);
	CHECK_EQ(objc_alignof_type("{S=cds}"), 8);
	CHECK_EQ(objc_sizeof_type("\"name\"[3s]"), 6);
	CHECK_EQ(objc_aligned_size("[3s]"), 6);
	CHECK_EQ(objc_aligned_size("![12,16f]"), 16);
	CHECK_EQ(objc_promoted_size("c"), 8);
	CHECK_EQ(objc_promoted_size("[9c]"), 16);
	CHECK_EQ(objc_promoted_size("D"), 16);
	// Foundation measures results, and whatever a pointer points to.
	CHECK_EQ(objc_sizeof_type("Vv"), 0);
	CHECK_EQ(objc_sizeof_type("{Opaque}"), 0);
	CHECK_EQ(objc_sizeof_type("?"), 0);
	CHECK_EQ(objc_alignof_type("v"), 1);
}

static void skipping(void)
{
	CHECK_EQ(objc_get_type_qualifiers("i"), 0);
	CHECK_EQ(objc_get_type_qualifiers("n^i"), _F_IN);
	CHECK_EQ(objc_get_type_qualifiers("Vv"), _F_ONEWAY);
	CHECK_EQ(objc_get_type_qualifiers("oR^r*"), _F_OUT | _F_BYREF);
	CHECK_EQ(objc_get_type_qualifiers("NO|@"), _F_INOUT | _F_BYCOPY | _F_GCINVISIBLE);
	CHECK_EQ(objc_get_type_qualifiers("Ari"), _F_CONST);
	CHECK_STR(objc_skip_type_qualifiers("rnNoORVA^i"), "^i");
	CHECK_STR(objc_skip_type_qualifiers(""), "");
	CHECK_STR(objc_skip_typespec("r^{S=\"a\"i}16@"), "16@");
	CHECK_STR(objc_skip_typespec("@?<v@?@\"A\">8"), "8");
	CHECK_STR(objc_skip_offset("+16@"), "@");
	CHECK_STR(objc_skip_offset("@"), "@");
	CHECK_STR(objc_skip_argspec("v16@0:8"), "@0:8");
	CHECK_STR(objc_skip_argspec("v@:"), "@:");
	CHECK_STR(objc_skip_argspec("16@0:8"), "@0:8");
}

static void member_is(struct objc_struct_layout *layout, unsigned offset, unsigned align, const char *start)
{
	unsigned got_offset, got_align;
	const char *type;
	EXPECT(objc_layout_structure_next_member(layout));
	objc_layout_structure_get_info(layout, NULL, NULL, NULL);
	objc_layout_structure_get_info(layout, &got_offset, &got_align, &type);
	CHECK_EQ(got_offset, offset);
	CHECK_EQ(got_align, align);
	EXPECT(strncmp(type, start, strlen(start)) == 0);
}

static void ends_with(struct objc_struct_layout *layout, unsigned size, unsigned align)
{
	unsigned got_size, got_align;
	EXPECT(!objc_layout_structure_next_member(layout));
	EXPECT(!objc_layout_structure_next_member(layout));
	objc_layout_finish_structure(layout, &got_size, &got_align);
	CHECK_EQ(got_size, size);
	CHECK_EQ(got_align, align);
}

static void members(void)
{
	struct objc_struct_layout layout;
	objc_layout_structure("r{S=\"a\"c\"o\"@\"in\"{T=cs}\"b\"b160I3\"c\"b163I9\"d\"c}", &layout);
	member_is(&layout, 0, 1, "c");
	member_is(&layout, 8, 8, "@");
	member_is(&layout, 16, 2, "{T=cs}");
	member_is(&layout, 20, 4, "b160");
	member_is(&layout, 20, 4, "b163");
	member_is(&layout, 22, 1, "c}");
	ends_with(&layout, 24, 8);

	objc_layout_structure("(U=[5c]i)", &layout);
	member_is(&layout, 0, 1, "[5c]");
	member_is(&layout, 0, 4, "i");
	ends_with(&layout, 8, 4);

	objc_layout_structure("{Opaque}", &layout);
	ends_with(&layout, 0, 1);

	unsigned size;
	objc_layout_structure("{Unwalked=cqc}", &layout);
	objc_layout_finish_structure(&layout, &size, NULL);
	CHECK_EQ(size, 24);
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

// A step that went back to the start, or on to the end, would take this past the time limit.
static void long_encodings(void)
{
	enum { COUNT = 2000000 };
	char *text = malloc(COUNT + 5);
	memcpy(text, "{S=", 3);
	memset(text + 3, 'i', COUNT);
	strcpy(text + 3 + COUNT, "}");

	size_t total = 0;
	for (const char *type = text + 3; *type != '}'; type = objc_skip_argspec(type))
		total += objc_sizeof_type(type);
	CHECK_EQ(total, COUNT * sizeof(int));

	struct objc_struct_layout layout;
	unsigned offset = 0;
	for (objc_layout_structure(text, &layout); objc_layout_structure_next_member(&layout);)
		objc_layout_structure_get_info(&layout, &offset, NULL, NULL);
	CHECK_EQ(offset, (COUNT - 1) * sizeof(int));
	free(text);
}

int main(void)
{
	sizes_match_the_compilers();
	sizes();
	skipping();
	members();
	members_are_walked_in_order();
	long_encodings();
	return 0;
}
