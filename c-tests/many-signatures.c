// One name may have any number of signatures, each with several spellings.
#include "support/objects.h"

enum { SIGNATURES = 5000 };

static SEL typed(const char *name, const char *format, int number)
{
	char types[64];
	snprintf(types, sizeof types, format, number);
	SEL selector = sel_registerTypedName_np(name, types);
	CHECK_STR(sel_getName(selector), name);
	CHECK_STR(sel_getType_np(selector), types);
	return selector;
}

int main(void)
{
	static SEL first[SIGNATURES];
	for (int i = 0; i < SIGNATURES; i++) {
		first[i] = typed("take:", "v24@0:8^{Record%d=i}16", i);
		EXPECT(typed("take:", "v@:r^{Record%d}", i) != first[i]);
		EXPECT(typed("give:", "v24@0:8^{Record%d=i}16", i) != first[i]);
		typed("respelled:", "v@:@\"Class%d\"", i);
	}
	for (int i = 0; i < SIGNATURES; i++) CHECK_EQ(typed("take:", "v24@0:8^{Record%d=i}16", i), first[i]);
	CHECK_EQ(sel_copyTypes_np("take:", NULL, 0), SIGNATURES);
	CHECK_EQ(sel_copyTypes_np("respelled:", NULL, 0), 1);
}
