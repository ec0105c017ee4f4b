// An image of Apple's ABI that holds only references, as a code generator might register it.
#include "support/objects.h"
#include <objc/objc-abi.h>

// Old deployment targets send through one of these, passing its address in place of a selector.
typedef struct { AnyFunction messenger; const char *name; } MessageRef;
void objc_msgSend_fixup(void), objc_msgSend_stret_fixup(void), objc_msgSend_fpret_fixup(void);
void objc_msgSendSuper2_fixup(void), objc_msgSendSuper2_stret_fixup(void), objc_msgSend_fp2ret_fixup(void);

static const char *selector_refs[] = {"value", "other:", "value"};
static MessageRef message_refs[] = {
	{objc_msgSend_fixup, "value"},
	{objc_msgSend_stret_fixup, "big"},
	{objc_msgSend_fpret_fixup, "longDouble"},
	{objc_msgSendSuper2_fixup, "value"},
	{objc_msgSendSuper2_stret_fixup, "big"},
	{objc_msgSend_fp2ret_fixup, "complex"},
};

#define SECTION(array) {array, (char *)array + sizeof array}
#define SEND_THROUGH(type, receiver, index) \
	AS(type (*)(void *, MessageRef *), message_refs[index].messenger)(receiver, &message_refs[index])

static long double return_long_double(METHOD_ARGUMENTS) { return 2.5L; }
static _Complex long double return_complex(METHOD_ARGUMENTS) { return __builtin_complex(1.0L, 2.5L); }
static long is_sent_as_value(METHOD_ARGUMENTS) { return _cmd == SELECTOR(value) ? 2 : -1; }

int main(void)
{
	static struct objc_apple_image empty;
	static struct objc_apple_image image = {.selrefs = SECTION(selector_refs), .msgrefs = SECTION(message_refs)};
	__objc_load_apple(&empty);
	__objc_load_apple(&image);
	__objc_load_apple(&image);
	CHECK_EQ(selector_refs[0], SELECTOR(value));
	CHECK_EQ(selector_refs[1], SELECTOR(other:));
	CHECK_EQ(selector_refs[2], SELECTOR(value));

	Class child = make_class(root_class(), "Child");
	ADD_LONG_METHOD(root_class(), value, return_1);
	ADD_LONG_METHOD(child, value, is_sent_as_value);
	ADD_METHOD(root_class(), big, return_big, BIG_METHOD_TYPES);
	ADD_METHOD(root_class(), longDouble, return_long_double, "D@:");
	ADD_METHOD(root_class(), complex, return_complex, "jD@:");
	id object = new_instance(child);
	struct { id receiver; Class current; } target = {object, child};
	CHECK_EQ(SEND_THROUGH(long, object, 0), 2);
	CHECK_EQ(SEND_THROUGH(Big, object, 1).d, 4);
	EXPECT(SEND_THROUGH(long double, object, 2) == 2.5L);
	CHECK_EQ(SEND_THROUGH(long, &target, 3), 1);
	CHECK_EQ(SEND_THROUGH(Big, &target, 4).d, 4);
	EXPECT(__imag__ SEND_THROUGH(_Complex long double, object, 5) == 2.5L);

	CHECK_EQ(objc_loadClassref(&child), objc_getClass("Child"));
}
