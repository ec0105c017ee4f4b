// Object, Protocol and NXConstantString, and the symbols by which compiled code names them.
#include "support/objects.h"
#include <objc/objc-abi.h>

static BOOL is_equal(id first, id second)
{
	return AS(BOOL (*)(id, SEL, id), objc_msgSend)(first, SELECTOR(isEqual:), second);
}

int main(void)
{
	Class object_class = objc_getClass("Object"), string_class = objc_getClass("NXConstantString");
	CHECK_EQ(object_class, &_OBJC_CLASS_Object);
	CHECK_EQ(objc_getClass("Protocol"), &_OBJC_CLASS_Protocol);
	CHECK_EQ(class_getSuperclass(object_class), Nil);
	CHECK_EQ(class_getSuperclass(&_OBJC_CLASS_Protocol), object_class);
	CHECK_EQ(class_getSuperclass(string_class), object_class);
	CHECK_EQ(class_getInstanceSize(object_class), sizeof(Class));

	Class child = make_class(object_class, "Child");
	id first = SEND(id, child, new), second = SEND(id, SEND(id, child, alloc), init);
	CHECK_EQ(SEND(Class, child, class), child);
	CHECK_EQ(SEND(Class, first, class), child);
	EXPECT(is_equal(first, first) && !is_equal(first, second) && !is_equal(first, nil));
	CHECK_EQ(SEND(id, first, free), nil);
	CHECK_EQ(SEND(id, second, free), nil);

	struct { Class isa; const char *bytes; unsigned length; } literal = {string_class, "text", 4};
	CHECK_STR(SEND(const char *, &literal, cString), "text");
	CHECK_EQ(SEND(unsigned, &literal, length), 4);
	// A literal has no count word, so counting must leave it alone.
	objc_release(objc_retain((id)&literal));
	objc_release((id)&literal);
	CHECK_EQ(SEND(unsigned, &literal, length), 4);

	const char *volatile markers[] = {
		__objc_class_name_Object, __objc_class_name_Protocol, __objc_class_name_NXConstantString,
	};
	EXPECT(markers[0] && markers[1] && markers[2]);
}
