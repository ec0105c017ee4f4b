// Making protocols at run time, inspecting them and adopting them.
// test-stderr: protocol Base is not changed: it has been registered
#include "support/objects.h"

// Kinds 0 to 3 are the combinations of required or optional, and instance or class.
static const char *const names[] = {"optionalClass", "optionalInstance", "requiredClass", "requiredInstance"};
#define KIND(kind) (kind) >> 1, (kind) & 1

static Protocol *make_base(void)
{
	const objc_property_attribute_t type = {"T", "i"};
	Protocol *base = objc_allocateProtocol("Base");
	for (int kind = 0; kind < 4; kind++) {
		protocol_addMethodDescription(base, sel_registerName(names[kind]), "i16@0:8", KIND(kind));
		protocol_addProperty(base, names[kind], &type, 1, KIND(kind));
	}
	EXPECT(!objc_getProtocol("Base"));
	objc_registerProtocol(base);
	CHECK_EQ(objc_getProtocol("Base"), base);
	EXPECT(!objc_allocateProtocol("Base"));
	protocol_addMethodDescription(base, SELECTOR(late), "v@:", YES, YES);
	EXPECT(!protocol_getMethodDescription(base, SELECTOR(late), YES, YES).name);
	return base;
}

static void each_kind_is_listed_apart(Protocol *base)
{
	unsigned count;
	for (int kind = 0; kind < 4; kind++) {
		struct objc_method_description *methods =
			protocol_copyMethodDescriptionList(base, KIND(kind), &count);
		EXPECT(count == 1 && !methods[1].name);
		CHECK_EQ(methods[0].name, sel_registerName(names[kind]));
		CHECK_STR(methods[0].types, "i16@0:8");
		free(methods);

		objc_property_t *properties = protocol_copyPropertyList2(base, &count, KIND(kind));
		EXPECT(count == 1 && !properties[1]);
		CHECK_STR(property_getName(properties[0]), names[kind]);
		free(properties);
	}
	objc_property_t *properties = protocol_copyPropertyList(base, &count);
	CHECK_EQ(count, 1);
	CHECK_STR(property_getName(properties[0]), "requiredInstance");
	free(properties);
}

static void each_kind_is_found_apart(Protocol *protocol)
{
	for (int kind = 0; kind < 4; kind++) {
		SEL name = sel_registerName(names[kind]);
		struct objc_method_description method = protocol_getMethodDescription(protocol, name, KIND(kind));
		CHECK_EQ(method.name, name);
		CHECK_STR(method.types, "i16@0:8");
		CHECK_STR(_protocol_getMethodTypeEncoding(protocol, name, KIND(kind)), "i16@0:8");
		CHECK_STR(property_getAttributes(protocol_getProperty(protocol, names[kind], KIND(kind))), "Ti");
		for (int other = 0; other < 4; other++) {
			if (other == kind) continue;
			EXPECT(!protocol_getMethodDescription(protocol, name, KIND(other)).name);
			EXPECT(!protocol_getProperty(protocol, names[kind], KIND(other)));
		}
	}
}

static void classes_adopt(Protocol *base, Protocol *derived)
{
	Class parent = make_class(root_class(), "Parent"), child = make_class(parent, "Child");
	EXPECT(!class_conformsToProtocol(parent, base));
	EXPECT(class_addProtocol(parent, derived));
	EXPECT(!class_addProtocol(parent, derived) && !class_addProtocol(parent, base));
	EXPECT(class_conformsToProtocol(parent, derived) && class_conformsToProtocol(parent, base));
	// GNUstep's +conformsToProtocol: leaves the superclasses to the runtime.
	EXPECT(class_conformsToProtocol(child, base) && !class_conformsToProtocol(root_class(), base));
	EXPECT(!class_addProtocol(child, derived));

	unsigned count;
	Protocol **list = class_copyProtocolList(parent, &count);
	EXPECT(count == 1 && list[0] == derived && !list[1]);
	free(list);
	EXPECT(!class_copyProtocolList(child, NULL));
}

int main(void)
{
	Protocol *base = make_base(), *derived = objc_allocateProtocol("Derived");
	protocol_addProtocol(derived, base);
	objc_registerProtocol(derived);

	CHECK_STR(protocol_getName(derived), "Derived");
	CHECK_STR(object_getClassName((id)derived), "Protocol");
	objc_release((id)derived);
	EXPECT(protocol_isEqual(base, base) && !protocol_isEqual(base, derived));
	EXPECT(protocol_conformsToProtocol(derived, base) && protocol_conformsToProtocol(base, base));
	EXPECT(!protocol_conformsToProtocol(base, derived));

	unsigned count;
	Protocol **list = protocol_copyProtocolList(derived, &count);
	EXPECT(count == 1 && list[0] == base && !list[1]);
	free(list);
	list = objc_copyProtocolList(&count);
	EXPECT(list_has(list, count, base) && list_has(list, count, derived) && !list[count]);
	free(list);
	EXPECT(!protocol_copyMethodDescriptionList(derived, YES, YES, NULL));

	each_kind_is_listed_apart(base);
	each_kind_is_found_apart(base);
	each_kind_is_found_apart(derived);
	classes_adopt(base, derived);
}
