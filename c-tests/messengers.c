// Every way to send a message by hand.
#include "support/objects.h"
#include <complex.h>
#include <objc/objc-abi.h>

typedef long (*SendSuper)(struct objc_super *, SEL);
typedef Big (*SendSuperBig)(struct objc_super *, SEL);

static Class parent, child;
static id object;

static long double return_long_double(METHOD_ARGUMENTS) { return 2.5L; }
static long double complex return_complex(METHOD_ARGUMENTS) { return 3 + 4 * I; }
static Big return_other_big(METHOD_ARGUMENTS) { return (Big){5, 6, 7, 8}; }
static Big echo(METHOD_ARGUMENTS, long argument) { return (Big){(long)self, (long)_cmd, argument, 0}; }

// More arguments than fit in registers, on either CPU.
#define MANY_TYPES long, long, long, long, long, long, long, double, double, double, double, double, \
	double, double, double, double
static double digits(METHOD_ARGUMENTS, long a, long b, long c, long d, long e, long f, long g, double h,
	double i, double j, double k, double l, double m, double n, double o, double p)
{
	double all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p}, number = 0;
	for (int index = 0; index < 16; index++) number = number * 10 + all[index];
	return number;
}

static void results_of_every_kind(id receiver)
{
	int real = receiver != nil;
	CHECK_EQ(SEND(long, receiver, value), real ? 2 : 0);
	double number = AS(double (*)(id, SEL, MANY_TYPES), objc_msgSend)(receiver, SELECTOR(digits),
		1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7);
	CHECK_EQ(number, real ? 1234567891234567 : 0);
	EXPECT(AS(long double (*)(id, SEL), objc_msgSend_fpret)(receiver, SELECTOR(longDouble)) == real * 2.5L);
	EXPECT(AS(long double complex (*)(id, SEL), objc_msgSend_fp2ret)(receiver, SELECTOR(complexValue)) ==
		real * (3 + 4 * I));
	if (real) CHECK_EQ(AS(Big (*)(id, SEL), objc_msgSend_stret)(receiver, SELECTOR(big)).d, 8);
}

static void sends_to_super(void)
{
	struct objc_super above = {.super_class = parent}, current = {.super_class = child};
	// The dialects give the first member different names.
	memcpy(&above, &object, sizeof object);
	memcpy(&current, &object, sizeof object);
	SEL value = SELECTOR(value), big = SELECTOR(big);

	CHECK_EQ(AS(SendSuper, objc_msgSendSuper)(&above, value), 1);
	CHECK_EQ(AS(SendSuper, objc_msgSendSuper2)(&current, value), 1);
	CHECK_EQ(AS(SendSuperBig, objc_msgSendSuper_stret)(&above, big).d, 4);
	CHECK_EQ(AS(SendSuperBig, objc_msgSendSuper2_stret)(&current, big).d, 4);
	Big seen = AS(Big (*)(struct objc_super *, SEL, long), objc_msgSendSuper_stret)(&above, SELECTOR(echo:), 9);
	EXPECT(seen.a == (long)object && seen.b == (long)SELECTOR(echo:) && seen.c == 9);

	CHECK_EQ(objc_msg_lookup_super(&above, value), return_1);
	CHECK_EQ(objc_msg_lookup_super_stret(&above, big), return_big);
	CHECK_EQ(objc_slot_lookup_super(&above, value)->method, return_1);
	CHECK_EQ(objc_slot_lookup_super2(&above, value)->method, return_1);

	struct objc_super nobody = {.super_class = parent};
	CHECK_EQ(call_long(objc_msg_lookup_super(&nobody, value), nil, value), 0);
}

static void lookups(void)
{
	SEL value = SELECTOR(value);
	id receiver = object;
	CHECK_EQ(objc_msg_lookup(object, value), return_2);
	CHECK_EQ(objc_msg_lookup_stret(object, SELECTOR(big)), return_other_big);
	CHECK_EQ(objc_msg_lookup2(&receiver, value), return_2);
	CHECK_EQ(receiver, object);
	receiver = nil;
	CHECK_EQ(call_long(objc_msg_lookup(nil, value), nil, value), 0);
	CHECK_EQ(call_long(objc_msg_lookup2(&receiver, value), nil, value), 0);
}

static void invoking_skips_the_lookup(void)
{
	Method value = class_getInstanceMethod(parent, SELECTOR(value));
	CHECK_EQ(AS(long (*)(id, Method), method_invoke)(object, value), 1);
	CHECK_EQ(AS(long (*)(id, Method), method_invoke)(nil, value), 0);
	Method method = class_getInstanceMethod(parent, SELECTOR(echo:));
	Big seen = AS(Big (*)(id, Method, long), method_invoke_stret)(object, method, 9);
	EXPECT(seen.a == (long)object && sel_isEqual((SEL)seen.b, SELECTOR(echo:)) && seen.c == 9);
}

static Class initialized[4];
static int initializations;
static void note_initialize(METHOD_ARGUMENTS) { initialized[initializations++] = (Class)self; }

static void initialize_runs_once_from_the_top(void)
{
	Class top = make_class(root_class(), "Top"), bottom = make_class(top, "Bottom");
	ADD_METHOD(metaclass_of(top), initialize, note_initialize, "v@:");
	objc_send_initialize((id)bottom);
	objc_send_initialize((id)bottom);
	objc_send_initialize(new_instance(top));
	EXPECT(initializations == 2 && initialized[0] == top && initialized[1] == bottom);
}

int main(void)
{
	parent = make_class(root_class(), "Parent");
	child = make_class(parent, "Child");
	ADD_LONG_METHOD(parent, value, return_1);
	ADD_LONG_METHOD(child, value, return_2);
	ADD_METHOD(parent, big, return_big, BIG_METHOD_TYPES);
	ADD_METHOD(child, big, return_other_big, BIG_METHOD_TYPES);
	ADD_METHOD(parent, echo:, echo, BIG_METHOD_TYPES "q");
	ADD_METHOD(parent, longDouble, return_long_double, "D@:");
	ADD_METHOD(parent, complexValue, return_complex, "jD@:");
	ADD_METHOD(parent, digits, digits, "d@:qqqqqqqddddddddd");
	object = new_instance(child);

	// The first round misses the cache. Ten would overflow an x87 stack that a send left unbalanced.
	for (int round = 0; round < 10; round++) {
		results_of_every_kind(object);
		results_of_every_kind(nil);
		sends_to_super();
		lookups();
	}
	invoking_skips_the_lookup();
	initialize_runs_once_from_the_top();
}
