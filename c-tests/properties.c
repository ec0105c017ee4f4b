// Declaring properties at run time, and reading their attributes.
#include "support/objects.h"

static const objc_property_attribute_t title[] = {
	{"T", "@\"Text\""}, {"C", ""}, {"N", ""}, {"V", "_title"},
};

static void attributes_are_read_three_ways(objc_property_t property)
{
	CHECK_STR(property_getName(property), "title");
	CHECK_STR(property_getAttributes(property), "T@\"Text\",C,N,V_title");
	CHECK_COPIED_STR(property_copyAttributeValue(property, "V"), "_title");
	CHECK_COPIED_STR(property_copyAttributeValue(property, "N"), "");
	EXPECT(!property_copyAttributeValue(property, "R"));
	EXPECT(!property_copyAttributeValue(property, NULL));

	unsigned count;
	objc_property_attribute_t *list = property_copyAttributeList(property, &count);
	CHECK_EQ(count, 4);
	for (unsigned i = 0; i < count; i++) {
		CHECK_STR(list[i].name, title[i].name);
		CHECK_STR(list[i].value, title[i].value);
	}
	EXPECT(!list[count].name);
	free(list);
}

int main(void)
{
	Class parent = make_class(root_class(), "Parent"), child = make_class(parent, "Child");
	EXPECT(class_addProperty(parent, "title", title, 4));
	EXPECT(!class_addProperty(parent, "title", title, 1));
	objc_property_t property = class_getProperty(parent, "title");
	attributes_are_read_three_ways(property);
	CHECK_EQ(class_getProperty(child, "title"), property);
	EXPECT(!class_getProperty(metaclass_of(parent), "title") && !class_getProperty(parent, "absent"));
	EXPECT(!class_respondsToSelector(parent, SELECTOR(title)));

	char type[] = "i";
	objc_property_attribute_t number[] = {{"T", type}, {"R", ""}};
	class_replaceProperty(parent, "title", number, 2);
	class_replaceProperty(parent, "bare", NULL, 0);
	type[0] = 'X';
	CHECK_STR(property_getAttributes(class_getProperty(child, "title")), "Ti,R");
	CHECK_STR(property_getAttributes(class_getProperty(child, "bare")), "");

	unsigned count = 99;
	EXPECT(!class_copyPropertyList(child, &count));
	CHECK_EQ(count, 0);
	objc_property_t *list = class_copyPropertyList(parent, &count);
	CHECK_EQ(count, 2);
	EXPECT(list_has(list, 2, class_getProperty(parent, "title")) && !list[2]);
	free(list);
}
