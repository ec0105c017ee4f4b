// Registering and comparing selectors, with and without types.
#include "support/objects.h"

static void a_name_has_one_untyped_selector(void)
{
	char name[] = "move:to:";
	SEL selector = sel_registerName(name);
	name[0] = 'l';
	CHECK_STR(sel_getName(selector), "move:to:");
	CHECK_EQ(sel_getUid("move:to:"), selector);
	CHECK_EQ(sel_registerTypedName_np("move:to:", NULL), selector);
	EXPECT(sel_isMapped(selector) && !sel_getType_np(selector) && !sel_getTypeEncoding(selector));
	EXPECT(!sel_isEqual(selector, sel_registerName(name)));
	CHECK_STR(sel_getName(sel_registerName("")), "");
	CHECK_STR(sel_getName(sel_registerName("größe:\xff")), "größe:\xff");
}

static void types_do_not_affect_equality(void)
{
	EXPECT(!sel_getTypedSelector("size"));
	CHECK_EQ(sel_copyTypes_np("size", NULL, 0), 0);
	SEL untyped = SELECTOR(size);
	EXPECT(!sel_getTypedSelector("size"));

	char types[] = "i16@0:8";
	SEL as_int = sel_registerTypedName_np("size", types);
	types[0] = 'd';
	CHECK_STR(sel_getType_np(as_int), "i16@0:8");
	CHECK_EQ(sel_registerTypedName("size", "i16@0:8"), as_int);
	CHECK_EQ(sel_getTypedSelector("size"), as_int);

	SEL as_double = sel_registerTypedName("size", types);
	CHECK_STR(sel_getTypeEncoding(as_double), "d16@0:8");
	CHECK_STR(sel_getName(as_double), "size");
	EXPECT(sel_isEqual(as_int, as_double) && sel_isEqual(untyped, as_int));
	EXPECT(sel_isMapped(as_double) && !sel_getTypedSelector("size"));

	const char *known[2] = {NULL, NULL};
	CHECK_EQ(sel_copyTypes_np("size", known, 1), 2);
	EXPECT(known[0] && !known[1]);
	CHECK_EQ(sel_copyTypes_np("size", known, 2), 2);
	CHECK_EQ(known[0][0] + known[1][0], 'i' + 'd');

	SEL typed[3] = {NULL, NULL, NULL};
	CHECK_EQ(sel_copyTypedSelectors_np("size", NULL, 0), 2);
	CHECK_EQ(sel_copyTypedSelectors_np("size", typed, 3), 2);
	EXPECT(list_has(typed, 2, as_int) && list_has(typed, 2, as_double) && !typed[2]);

	unsigned count;
	SEL *all = sel_copyTypedSelectorList("size", &count);
	CHECK_EQ(count, 3);
	EXPECT(list_has(all, 3, untyped) && list_has(all, 3, as_int) && list_has(all, 3, as_double));
	EXPECT(!all[3]);
	free(all);
	EXPECT(!sel_copyTypedSelectorList("never registered", &count));
	CHECK_EQ(count, 0);

	ADD_LONG_METHOD(root_class(), size, return_1);
	CHECK_EQ(objc_msg_lookup(new_object(), as_double), return_1);
}

// Forwarding needs one signature; compilers differ in the frame offsets that they write.
static void frame_offsets_do_not_make_a_second_type(void)
{
	sel_registerTypedName("weight", "i16@0:8");
	sel_registerTypedName("weight", "i@:");
	EXPECT(sel_getTypedSelector("weight"));
	CHECK_EQ(sel_copyTypes_np("weight", NULL, 0), 1);
}

static void selectors_never_move(void)
{
	enum { COUNT = 20000 };
	static SEL selectors[COUNT];
	char name[32];
	for (int pass = 0; pass < 2; pass++)
		for (int i = 0; i < COUNT; i++) {
			snprintf(name, sizeof name, "generated%d", i);
			if (pass == 0) selectors[i] = sel_registerName(name);
			CHECK_EQ(sel_registerName(name), selectors[i]);
			CHECK_STR(sel_getName(selectors[i]), name);
		}
}

int main(void)
{
	a_name_has_one_untyped_selector();
	types_do_not_affect_equality();
	frame_offsets_do_not_make_a_second_type();
	selectors_never_move();
}
