// A question that has been answered before still sees every change made since.
#include "support/objects.h"

static Protocol *make_protocol(const char *name)
{
	Protocol *protocol = objc_allocateProtocol(name);
	objc_registerProtocol(protocol);
	return protocol;
}

static IMP listed(Class cls)
{
	Method first = class_getInstanceMethod(cls, SELECTOR(value));
	CHECK_EQ(class_getInstanceMethod(cls, SELECTOR(value)), first);
	return method_getImplementation(first);
}

static BOOL conforms(Class cls, Protocol *protocol)
{
	BOOL first = class_conformsToProtocol(cls, protocol);
	CHECK_EQ(class_conformsToProtocol(cls, protocol), first);
	return first;
}

int main(void)
{
	Class parent = make_class(root_class(), "Parent"), other = make_class(root_class(), "Other");
	Class child = make_class(parent, "Child");
	Protocol *adopted = make_protocol("Adopted"), *unfinished = objc_allocateProtocol("Unfinished");
	EXPECT(!listed(child) && !conforms(child, adopted));
	ADD_LONG_METHOD(parent, value, return_1);
	EXPECT(listed(child) == AS_IMP(return_1) && !conforms(child, adopted));
	class_addProtocol(parent, adopted);
	EXPECT(conforms(child, adopted) && listed(child));
	class_setSuperclass(child, other);
	EXPECT(!listed(child) && !conforms(child, adopted));

	class_addProtocol(child, unfinished);
	EXPECT(!conforms(child, adopted) && !protocol_conformsToProtocol(unfinished, adopted));
	protocol_addProtocol(unfinished, adopted);
	EXPECT(conforms(child, adopted) && protocol_conformsToProtocol(unfinished, adopted));

	// These classes are likely to get one another's addresses.
	for (int i = 0; i < 10; i++) {
		Class passing = make_class(i % 2 ? parent : other, "Passing");
		CHECK_EQ(listed(passing) != NULL, i % 2);
		CHECK_EQ(conforms(passing, adopted), i % 2);
		objc_disposeClassPair(passing);
	}
}
