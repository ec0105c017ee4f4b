// Introspection accepts nil, Nil and null everywhere.
#include "support/objects.h"

#define CHECK_EMPTY(call) do { \
	unsigned count = 99; \
	EXPECT(!(call)); \
	CHECK_EQ(count, 0); \
} while (0)

static void classes(Class cls, SEL name)
{
	CHECK_STR(class_getName(Nil), "nil");
	EXPECT(!class_getSuperclass(Nil) && !class_isMetaClass(Nil) && !class_getInstanceSize(Nil));
	class_setVersion(Nil, 1);
	EXPECT(!class_getVersion(Nil) && !class_getImageName(Nil));
	EXPECT(!objc_getClass(NULL) && !objc_getMetaClass(NULL) && !objc_lookUpClass(NULL));
	EXPECT(!objc_allocateClassPair(cls, NULL, 0) && !objc_duplicateClass(Nil, "Copy", 0));
	objc_registerClassPair(Nil);
	objc_disposeClassPair(Nil);
	EXPECT(!class_setSuperclass(Nil, cls));
	EXPECT(!class_registerAlias_np(Nil, "Alias") && !class_registerAlias_np(cls, NULL));
	CHECK_EMPTY(objc_copyClassNamesForImage(NULL, &count));

	EXPECT(!class_getInstanceMethod(Nil, name) && !class_getInstanceMethod(cls, NULL));
	EXPECT(!class_getClassMethod(Nil, name) && !class_getClassMethod(cls, NULL));
	EXPECT(!class_respondsToSelector(Nil, name) && !class_respondsToSelector(cls, NULL));
	EXPECT(!class_getMethodImplementation(Nil, name) && !class_getMethodImplementation(cls, NULL));
	EXPECT(!class_getMethodImplementation_stret(Nil, name) && !__objc_responds_to(nil, name));
	EXPECT(!class_addMethod(Nil, name, AS_IMP(return_1), "q@:"));
	EXPECT(!class_addMethod(cls, NULL, AS_IMP(return_1), "q@:"));
	EXPECT(!class_addMethod(cls, name, NULL, "q@:"));
	EXPECT(!class_replaceMethod(Nil, name, AS_IMP(return_1), "q@:"));
	EXPECT(!objc_get_slot(Nil, name) && !objc_get_slot2(Nil, name, NULL));
	CHECK_EMPTY(class_copyMethodList(Nil, &count));
}

static void objects_and_ivars(Class cls, SEL name)
{
	id object = new_instance(cls);
	EXPECT(!class_createInstance(Nil, 0) && !object_copy(nil, 0) && !object_dispose(nil));
	EXPECT(!objc_constructInstance(Nil, object) && !objc_constructInstance(cls, NULL));
	EXPECT(!objc_destructInstance(nil) && !object_getIndexedIvars(nil));
	EXPECT(!object_getClass(nil) && !object_setClass(nil, cls) && !object_isClass(nil));
	CHECK_STR(object_getClassName(nil), "nil");
	EXPECT(!object_addMethod_np(nil, name, AS_IMP(return_1), "q@:"));
	EXPECT(!object_replaceMethod_np(nil, name, AS_IMP(return_1), "q@:"));
	EXPECT(!object_clone_np(nil) && !object_getPrototype_np(nil));
	objc_setAssociatedObject(nil, name, object, OBJC_ASSOCIATION_RETAIN);
	objc_removeAssociatedObjects(nil);
	EXPECT(!objc_getAssociatedObject(nil, name));
	CHECK_OWNERS(object, 1);

	EXPECT(!class_getInstanceVariable(Nil, "x") && !class_getInstanceVariable(cls, NULL));
	EXPECT(!class_getClassVariable(Nil, "x") && !class_addIvar(Nil, "x", 1, 0, "c"));
	EXPECT(!ivar_getName(NULL) && !ivar_getTypeEncoding(NULL) && !ivar_getOffset(NULL));
	object_setIvar(object, NULL, object);
	object_setIvarWithStrongDefault(nil, NULL, object);
	EXPECT(!object_getIvar(object, NULL) && !object_getIvar(nil, NULL));
	EXPECT(!object_getInstanceVariable(nil, "x", NULL) && !object_setInstanceVariable(nil, "x", NULL));
	EXPECT(!object_setInstanceVariableWithStrongDefault(object, NULL, NULL));
	class_setIvarLayout(Nil, NULL);
	class_setWeakIvarLayout(Nil, NULL);
	EXPECT(!class_getIvarLayout(Nil) && !class_getWeakIvarLayout(Nil));
	CHECK_EMPTY(class_copyIvarList(Nil, &count));
	CHECK_EQ(object_getClass(object), cls);
}

static void methods_and_selectors(SEL name)
{
	EXPECT(!method_getName(NULL) && !method_getTypedSelector_np(NULL) && !method_getDescription(NULL));
	EXPECT(!method_getImplementation(NULL) && !method_setImplementation(NULL, AS_IMP(return_1)));
	method_exchangeImplementations(NULL, NULL);
	EXPECT(!method_getTypeEncoding(NULL) && !method_getNumberOfArguments(NULL));
	EXPECT(!method_copyReturnType(NULL) && !method_copyArgumentType(NULL, 0));
	char result[] = "x", argument[] = "x";
	method_getReturnType(NULL, result, sizeof result);
	method_getArgumentType(NULL, 0, argument, sizeof argument);
	EXPECT(!result[0] && !argument[0]);
	EXPECT(!imp_implementationWithBlock(nil) && !imp_getBlock(NULL) && !imp_removeBlock(NULL));
	EXPECT(!block_copyIMPTypeEncoding_np(nil));

	CHECK_STR(sel_getName(NULL), "<null selector>");
	EXPECT(!sel_registerName(NULL) && !sel_getUid(NULL) && !sel_isMapped(NULL));
	EXPECT(!sel_registerTypedName_np(NULL, "v@:") && !sel_getType_np(NULL));
	EXPECT(sel_isEqual(NULL, NULL) && !sel_isEqual(name, NULL) && !sel_isEqual(NULL, name));
	EXPECT(!sel_getTypedSelector(NULL) && !sel_copyTypes_np(NULL, NULL, 0));
	EXPECT(!sel_copyTypedSelectors_np(NULL, NULL, 0));
	CHECK_EMPTY(sel_copyTypedSelectorList(NULL, &count));
}

static void properties_and_protocols(Class cls, SEL name)
{
	EXPECT(!class_getProperty(Nil, "x") && !class_getProperty(cls, NULL));
	EXPECT(!class_addProperty(Nil, "x", NULL, 0) && !class_addProperty(cls, NULL, NULL, 0));
	class_replaceProperty(Nil, "x", NULL, 0);
	EXPECT(!property_getName(NULL) && !property_getAttributes(NULL));
	EXPECT(!property_copyAttributeValue(NULL, "T"));
	CHECK_EMPTY(class_copyPropertyList(Nil, &count));
	CHECK_EMPTY(property_copyAttributeList(NULL, &count));

	Protocol *real = objc_allocateProtocol("Real");
	protocol_addProtocol(real, NULL);
	protocol_addProtocol(NULL, real);
	protocol_addMethodDescription(NULL, name, "v@:", YES, YES);
	protocol_addMethodDescription(real, NULL, "v@:", YES, YES);
	protocol_addProperty(NULL, "x", NULL, 0, YES, YES);
	objc_registerProtocol(NULL);
	objc_registerProtocol(real);
	CHECK_EMPTY(protocol_copyProtocolList(real, &count));
	CHECK_EMPTY(protocol_copyMethodDescriptionList(real, YES, YES, &count));

	EXPECT(!objc_getProtocol(NULL) && !objc_allocateProtocol(NULL) && !protocol_getName(NULL));
	EXPECT(!class_conformsToProtocol(Nil, real) && !class_conformsToProtocol(cls, NULL));
	EXPECT(!class_addProtocol(Nil, real) && !class_addProtocol(cls, NULL));
	EXPECT(!protocol_isEqual(real, NULL) && !protocol_isEqual(NULL, real));
	EXPECT(!protocol_conformsToProtocol(real, NULL) && !protocol_conformsToProtocol(NULL, real));
	EXPECT(!protocol_getMethodDescription(NULL, name, YES, YES).name);
	EXPECT(!protocol_getMethodDescription(real, NULL, YES, YES).types);
	EXPECT(!_protocol_getMethodTypeEncoding(NULL, name, YES, YES));
	EXPECT(!protocol_getProperty(NULL, "x", YES, YES) && !protocol_getProperty(real, NULL, YES, YES));
	CHECK_EMPTY(class_copyProtocolList(Nil, &count));
	CHECK_EMPTY(protocol_copyProtocolList(NULL, &count));
	CHECK_EMPTY(protocol_copyMethodDescriptionList(NULL, YES, YES, &count));
	CHECK_EMPTY(protocol_copyPropertyList(NULL, &count));
	CHECK_EMPTY(protocol_copyPropertyList2(NULL, &count, NO, NO));
}

int main(void)
{
	classes(root_class(), SELECTOR(anything));
	objects_and_ivars(root_class(), SELECTOR(anything));
	methods_and_selectors(SELECTOR(anything));
	properties_and_protocols(root_class(), SELECTOR(anything));
}
