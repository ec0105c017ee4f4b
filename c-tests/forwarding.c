// What becomes of a message that has no method, under each API's hooks.
#include "support/objects.h"
#include <objc/hooks.h>

static id object, target;
static int asked;

static IMP forward1(UNUSED SEL selector) { return AS_IMP(return_1); }
static IMP decline(UNUSED id receiver, UNUSED SEL selector) { return NULL; }
static id redirect(UNUSED id receiver, UNUSED SEL selector) { return target; }
static long is_target(METHOD_ARGUMENTS) { return self == target; }

static IMP forward2(id receiver, SEL selector)
{
	EXPECT(receiver == object || !receiver);
	EXPECT(sel_isEqual(selector, SELECTOR(absent)));
	return asked++ % 2 ? AS_IMP(return_3) : AS_IMP(return_2);
}

static struct objc_slot *forward3(UNUSED id receiver, UNUSED SEL selector)
{
	static struct objc_slot slot;
	slot.method = AS_IMP(return_3);
	return &slot;
}

static void hooks_supply_code_that_is_never_cached(void)
{
	SEL absent = SELECTOR(absent);
	__objc_msg_forward = forward1;
	CHECK_EQ(SEND(long, object, absent), 1);
	__objc_msg_forward2 = decline;
	CHECK_EQ(SEND(long, object, absent), 1);

	__objc_msg_forward2 = forward2;
	CHECK_EQ(SEND(long, object, absent), 2);
	CHECK_EQ(SEND(long, object, absent), 3);
	CHECK_EQ(objc_msg_lookup(object, absent), return_2);
	CHECK_EQ(call_long(class_getMethodImplementation(root_class(), absent), object, absent), 3);
	EXPECT(!class_respondsToSelector(root_class(), absent));

	uint64_t version = 99;
	id receiver = object;
	CHECK_EQ(objc_slot_lookup_version(&receiver, absent, &version)->method, return_2);
	CHECK_EQ(version, 0);

	__objc_msg_forward = NULL;
	__objc_msg_forward2 = NULL;
	__objc_msg_forward3 = forward3;
	CHECK_EQ(objc_msg_lookup_sender(&receiver, absent, nil)->method, return_3);
	__objc_msg_forward3 = NULL;
}

static void check_reaches_target(id first)
{
	SEL name = SELECTOR(isTarget);
	CHECK_EQ(SEND(long, first, isTarget), 1);
	id receiver = first;
	CHECK_EQ(objc_msg_lookup2(&receiver, name), is_target);
	CHECK_EQ(receiver, target);
	receiver = first;
	CHECK_EQ(objc_msg_lookup_sender(&receiver, name, nil)->method, is_target);
	CHECK_EQ(receiver, target);
}

static void the_proxy_hook_replaces_the_receiver(void)
{
	objc_proxy_lookup = redirect;
	check_reaches_target(object);
	objc_proxy_lookup = NULL;
}

static void without_hooks_the_object_is_asked_for_a_target(void)
{
	Class cls = make_class(root_class(), "Proxy");
	ADD_METHOD(cls, forwardingTargetForSelector:, redirect, "@@::");
	id proxy = new_instance(cls);
	check_reaches_target(proxy);
	CHECK_EQ(call_long(objc_msg_lookup(proxy, SELECTOR(isTarget)), proxy, SELECTOR(isTarget)), 1);

	// As a method's code, these forward a message that the class does list.
	ADD_LONG_METHOD(cls, isTarget, _objc_msgForward);
	ADD_METHOD(cls, big, _objc_msgForward_stret, BIG_METHOD_TYPES);
	CHECK_EQ(SEND(long, proxy, isTarget), 1);
	CHECK_EQ(AS(Big (*)(id, SEL), objc_msgSend_stret)(proxy, SELECTOR(big)).d, 4);
}

static BOOL resolve(METHOD_ARGUMENTS, SEL name)
{
	asked++;
	return class_addMethod((Class)self, name, AS_IMP(return_2), "q@:");
}

static void without_hooks_the_class_may_resolve(void)
{
	Class cls = make_class(root_class(), "Resolver");
	ADD_METHOD(metaclass_of(cls), resolveInstanceMethod:, resolve, "C@::");
	asked = 0;
	CHECK_EQ(SEND(long, new_instance(cls), lazy), 2);
	CHECK_EQ(SEND(long, new_instance(cls), lazy), 2);
	CHECK_EQ(asked, 1);
	CHECK_EQ(class_getMethodImplementation(cls, SELECTOR(lazier)), return_2);
}

static void apples_handlers_take_the_call(void)
{
	objc_setForwardHandler((void *)return_3, (void *)return_big);
	CHECK_EQ(SEND(long, object, absent), 3);
	CHECK_EQ(call_long(AS_IMP(_objc_msgForward), object, SELECTOR(absent)), 3);
#ifdef __x86_64__
	// aarch64 has one calling convention for both, and so one handler.
	CHECK_EQ(AS(Big (*)(id, SEL), objc_msgSend_stret)(object, SELECTOR(absent)).d, 4);
	IMP imp = class_getMethodImplementation_stret(root_class(), SELECTOR(absent));
	CHECK_EQ(AS(Big (*)(id, SEL), imp)(object, SELECTOR(absent)).d, 4);
#endif
}

static IMP mismatch2(UNUSED Class cls, UNUSED SEL selector, UNUSED struct objc_slot2 *found)
{
	FAIL("the type-mismatch hook was called");
}

static struct objc_slot *mismatch(UNUSED Class cls, UNUSED SEL selector, UNUSED struct objc_slot *found)
{
	FAIL("the old type-mismatch hook was called");
}

static void other_types_are_no_mismatch(void)
{
	_objc_selector_type_mismatch = mismatch;
	_objc_selector_type_mismatch2 = mismatch2;
	CHECK_EQ(objc_msg_lookup(target, sel_registerTypedName_np("isTarget", "f@:")), is_target);
}

int main(void)
{
	Class target_class = make_class(root_class(), "Target");
	ADD_LONG_METHOD(target_class, isTarget, is_target);
	ADD_METHOD(target_class, big, return_big, BIG_METHOD_TYPES);
	target = new_instance(target_class);
	object = new_object();

	hooks_supply_code_that_is_never_cached();
	the_proxy_hook_replaces_the_receiver();
	without_hooks_the_object_is_asked_for_a_target();
	without_hooks_the_class_may_resolve();
	other_types_are_no_mismatch();
	apples_handlers_take_the_call();
}
