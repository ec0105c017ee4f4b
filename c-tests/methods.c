// Adding, finding, describing and replacing methods.
#include "support/objects.h"

static void methods_are_inherited_and_overridden(void)
{
	Class parent = make_class(root_class(), "Parent"), child = make_class(parent, "Child");
	SEL value = SELECTOR(value);
	id object = new_instance(child);
	EXPECT(!class_respondsToSelector(child, value) && !__objc_responds_to(object, value));
	EXPECT(!class_getInstanceMethod(child, value));

	ADD_LONG_METHOD(parent, value, return_1);
	EXPECT(!class_addMethod(parent, value, AS_IMP(return_2), "q@:"));
	EXPECT(!class_addMethod(parent, value, AS_IMP(return_2), "i@:"));
	EXPECT(class_respondsToSelector(child, value) && __objc_responds_to(object, value));
	CHECK_EQ(class_getInstanceMethod(child, value), class_getInstanceMethod(parent, value));
	CHECK_EQ(class_getMethodImplementation(child, value), return_1);
	CHECK_EQ(SEND(long, object, value), 1);
	EXPECT(!class_getClassMethod(child, value));

	// An inherited method is overridden, not replaced, even under other types.
	EXPECT(!class_replaceMethod(child, value, AS_IMP(return_2), "Q@:"));
	CHECK_EQ(SEND(long, object, value), 2);
	CHECK_EQ(SEND(long, new_instance(parent), value), 1);
	CHECK_EQ(class_replaceMethod(child, value, AS_IMP(return_3), "Q@:"), return_2);
	CHECK_EQ(SEND(long, object, value), 3);

	ADD_METHOD(parent, big, return_big, BIG_METHOD_TYPES);
	CHECK_EQ(class_getMethodImplementation_stret(child, SELECTOR(big)), return_big);
}

static void classes_answer_the_roots_instance_methods(void)
{
	Class cls = make_class(root_class(), "Leaf");
	ADD_LONG_METHOD(root_class(), shared, return_1);
	CHECK_EQ(SEND(long, cls, shared), 1);
	Method method = class_getInstanceMethod(root_class(), SELECTOR(shared));
	CHECK_EQ(class_getClassMethod(cls, SELECTOR(shared)), method);
	CHECK_EQ(method_setImplementation(method, AS_IMP(return_2)), return_1);
	CHECK_EQ(SEND(long, cls, shared), 2);
	ADD_LONG_METHOD(metaclass_of(cls), shared, return_3);
	CHECK_EQ(method_getImplementation(class_getClassMethod(cls, SELECTOR(shared))), return_3);
	CHECK_EQ(SEND(long, cls, shared), 3);
}

static void methods_are_listed_and_exchanged(void)
{
	Class cls = make_class(root_class(), "Pair");
	unsigned count = 99;
	EXPECT(!class_copyMethodList(cls, &count));
	CHECK_EQ(count, 0);
	ADD_LONG_METHOD(cls, first, return_1);
	Method first = class_getInstanceMethod(cls, SELECTOR(first));
	ADD_LONG_METHOD(cls, second, return_2);
	Method second = class_getInstanceMethod(cls, SELECTOR(second));

	Method *list = class_copyMethodList(cls, &count);
	EXPECT(count == 2 && list_has(list, 2, first) && list_has(list, 2, second) && !list[2]);
	free(list);

	id object = new_instance(make_class(cls, "PairChild"));
	CHECK_EQ(SEND(long, object, first) * 10 + SEND(long, object, second), 12);
	method_exchangeImplementations(first, second);
	CHECK_EQ(SEND(long, object, first) * 10 + SEND(long, object, second), 21);
	method_exchangeImplementations(first, first);
	method_exchangeImplementations(first, NULL);
	CHECK_EQ(SEND(long, object, first), 2);
}

static void methods_describe_themselves(void)
{
	static const char types[] = "{Point=dd}36@0:8^{Node=i^{Node}}16r*24i32";
	char *passing = strdup(types);
	ADD_METHOD(root_class(), at:named:count:, do_nothing, passing);
	free(passing);
	SEL name = SELECTOR(at:named:count:);
	Method method = class_getInstanceMethod(root_class(), name);

	CHECK_EQ(method_getName(method), name);
	CHECK_STR(method_getTypeEncoding(method), types);
	EXPECT(sel_isEqual(method_getTypedSelector_np(method), name));
	CHECK_STR(sel_getType_np(method_getTypedSelector_np(method)), types);
	EXPECT(sel_isEqual(method_getDescription(method)->name, name));
	CHECK_STR(method_getDescription(method)->types, types);

	CHECK_EQ(method_getNumberOfArguments(method), 5);
	CHECK_EQ(method_get_number_of_arguments(method), 5);
	CHECK_COPIED_STR(method_copyReturnType(method), "{Point=dd}");
	CHECK_COPIED_STR(method_copyArgumentType(method, 0), "@");
	CHECK_COPIED_STR(method_copyArgumentType(method, 2), "^{Node=i^{Node}}");
	CHECK_COPIED_STR(method_copyArgumentType(method, 3), "r*");
	EXPECT(!method_copyArgumentType(method, 5));

	char buffer[] = "########";
	method_getReturnType(method, buffer, 4);
	CHECK_STR(buffer, "{Poi####");
	method_getArgumentType(method, 4, buffer, 4);
	EXPECT(!memcmp(buffer, "i\0\0\0####", 8));
	method_getArgumentType(method, 5, buffer, 4);
	CHECK_STR(buffer, "");
}

int main(void)
{
	methods_are_inherited_and_overridden();
	classes_answer_the_roots_instance_methods();
	methods_are_listed_and_exchanged();
	methods_describe_themselves();
}
