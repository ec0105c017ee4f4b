// Slots, and the version that tells a caller when a cached one is stale.
#include "support/objects.h"

int main(void)
{
	Class parent = make_class(root_class(), "Parent"), child = make_class(parent, "Child");
	ADD_LONG_METHOD(parent, value, return_1);
	SEL value = SELECTOR(value);
	Method method = class_getInstanceMethod(parent, value);
	id object = new_instance(child), receiver = object;

	struct objc_slot *old = objc_get_slot(child, value);
	CHECK_EQ(old->method, return_1);
	CHECK_STR(old->types, "q@:");
	EXPECT(!old->owner);
	EXPECT(sel_isEqual(old->selector, value));
	CHECK_EQ(objc_msg_lookup_sender(&receiver, value, nil)->method, return_1);
	EXPECT(!objc_get_slot(child, SELECTOR(absent)) && !objc_get_slot2(child, SELECTOR(absent), NULL));
	CHECK_EQ(objc_get_slot(root_class(), SELECTOR(dealloc))->method, root_dealloc);
	CHECK_EQ(old->method, return_1);

	uint64_t version = 0;
	CHECK_EQ(objc_get_slot2(child, value, &version), method);
	EXPECT(version && version == objc_method_cache_version);
	version = 0;
	CHECK_EQ(objc_slot_lookup_version(&receiver, value, &version)->method, return_1);
	CHECK_EQ(version, objc_method_cache_version);
	CHECK_EQ(receiver, object);

	method_setImplementation(method, AS_IMP(return_2));
	EXPECT(version != objc_method_cache_version);
	CHECK_EQ(objc_get_slot2(child, value, &version)->method, return_2);
	CHECK_EQ(objc_get_slot(child, value)->method, return_2);

	ADD_LONG_METHOD(child, value, return_3);
	EXPECT(version != objc_method_cache_version);
	CHECK_EQ(objc_get_slot2(child, value, &version)->method, return_3);
	CHECK_EQ(objc_msg_lookup_sender(&receiver, value, nil)->method, return_3);

	method_exchangeImplementations(method, class_getInstanceMethod(child, value));
	EXPECT(version != objc_method_cache_version);

	receiver = nil;
	CHECK_EQ(call_long(objc_msg_lookup_sender(&receiver, value, nil)->method, nil, value), 0);
	CHECK_EQ(call_long(objc_slot_lookup_version(&receiver, value, NULL)->method, nil, value), 0);
}
