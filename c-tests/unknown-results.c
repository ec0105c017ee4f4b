// The code that a lookup gives for nil, or for a missing method, suits the caller's own kind of
// result, whatever the selector's types claim.
#include "support/objects.h"
#include <objc/objc-abi.h>

static const char *const claims[] = {NULL, "q@:", "D@:", "jD@:", "{S=D}@:", "{S=[64q]}@:", "{S=c}@:"};
static id relay, target;

static id name_target(METHOD_ARGUMENTS)
{
	CHECK_EQ(self, relay);
	return target;
}

static void check_x87_stack_is_empty(void)
{
#ifdef __x86_64__
	_Alignas(16) unsigned char state[512];
	__asm__ volatile("fxsave %0" : "=m"(state));
	CHECK_EQ(state[4], 0);
#endif
}

static void check_returns_zero(IMP imp, id receiver, SEL selector)
{
	CHECK_EQ(call_long(imp, receiver, selector), 0);
	check_x87_stack_is_empty();
}

static void check_leaves_memory_alone(IMP imp, id receiver, SEL selector)
{
#ifdef __x86_64__
	// The pointer to the result comes first, and is returned.
	unsigned char room[1024];
	memset(room, 0xab, sizeof room);
	CHECK_EQ(AS(void *(*)(void *, id, SEL), imp)(room, receiver, selector), room);
	for (size_t i = 0; i < sizeof room; i++) CHECK_EQ(room[i], 0xab);
#else
	AS(Big (*)(id, SEL), imp)(receiver, selector);
#endif
	check_x87_stack_is_empty();
}

static IMP by_super(id receiver, SEL selector)
{
	struct objc_super above = {.super_class = object_getClass(relay)};
	memcpy(&above, &receiver, sizeof receiver);
	return objc_msg_lookup_super(&above, selector);
}

static IMP by_class(UNUSED id receiver, SEL selector)
{
	return class_getMethodImplementation(object_getClass(relay), selector);
}

static IMP by_slot(id receiver, SEL selector) { return objc_msg_lookup_sender(&receiver, selector, nil)->method; }

static void check_unanswered(IMP (*look_up)(id, SEL), id receiver, SEL selector)
{
	check_returns_zero(look_up(receiver, selector), receiver, selector);
	check_leaves_memory_alone(look_up(receiver, selector), receiver, selector);
}

static void check_answered(IMP (*look_up)(id, SEL), const char *claim)
{
	SEL small = sel_registerTypedName_np("small", claim), big = sel_registerTypedName_np("big", claim);
	CHECK_EQ(call_long(look_up(relay, small), relay, small), 1);
	CHECK_EQ(AS(Big (*)(id, SEL), look_up(relay, big))(relay, big).d, 4);
}

static void nothing_answers(const char *claim)
{
	SEL absent = sel_registerTypedName_np("absent", claim);
	check_unanswered(objc_msg_lookup, nil, absent);
	check_unanswered(by_super, nil, absent);
	check_unanswered(by_class, nil, absent);
	check_unanswered(objc_msg_lookup, relay, absent);
	check_unanswered(by_super, relay, absent);
	check_unanswered(by_class, relay, absent);
	check_unanswered(by_slot, relay, absent);
	check_returns_zero(AS_IMP(objc_msgSend), relay, absent);
	check_leaves_memory_alone(AS_IMP(objc_msgSend_stret), relay, absent);
}

int main(void)
{
	Class relay_class = make_class(root_class(), "Relay"), target_class = make_class(root_class(), "Target");
	ADD_METHOD(relay_class, forwardingTargetForSelector:, name_target, "@@::");
	ADD_METHOD(relay_class, doesNotRecognizeSelector:, do_nothing, "v@::");
	ADD_LONG_METHOD(target_class, small, return_1);
	ADD_METHOD(target_class, big, return_big, BIG_METHOD_TYPES);
	relay = new_instance(relay_class);
	size_t count = sizeof claims / sizeof *claims;
	for (size_t i = 0; i < count; i++) nothing_answers(claims[i]);

	// As on libobjc2, GNUstep's own lookup gives nil a long double.
	SEL extended = sel_registerTypedName_np("extended", "D@:");
	EXPECT(AS(long double (*)(id, SEL), by_slot(nil, extended))(nil, extended) == 0);

	target = new_instance(target_class);
	for (size_t i = 0; i < count; i++) {
		check_answered(objc_msg_lookup, claims[i]);
		check_answered(by_super, claims[i]);
		check_answered(by_class, claims[i]);
	}

#ifdef __x86_64__
	// A tagged receiver cannot be read to tell it from a selector.
	EXPECT(objc_registerSmallObjectClass_np(relay_class, 2));
	relay = (id)0x12;
	check_answered(objc_msg_lookup, NULL);

	objc_setForwardHandler((void *)return_1, (void *)return_big);
	for (size_t i = 0; i < count; i++) check_answered(by_slot, claims[i]);
#endif
}
