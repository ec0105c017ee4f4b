// Each name that an ABI or a language binding has for a class of the two libraries leads to it.
// test-link: nsobject
#include "support/objects.h"

#define CHECK_SYMBOL(prefix, name, identifier, dereference, want) do { \
	extern Class identifier##name[] __asm__(prefix #name); \
	CHECK_EQ(dereference identifier##name, want); \
} while (0)

#define CHECK_SYMBOLS(name) do { \
	Class cls = objc_getRequiredClass(#name); \
	CHECK_SYMBOL("_OBJC_CLASS_", name, legacy, , cls); \
	CHECK_SYMBOL("_OBJC_METACLASS_", name, legacy_meta, , metaclass_of(cls)); \
	CHECK_SYMBOL("._OBJC_CLASS_", name, gnustep, , cls); \
	CHECK_SYMBOL("._OBJC_REF_CLASS_", name, reference, *, cls); \
	CHECK_SYMBOL("OBJC_CLASS_$_", name, apple, , cls); \
	CHECK_SYMBOL("OBJC_METACLASS_$_", name, apple_meta, , metaclass_of(cls)); \
} while (0)

int main(void)
{
	CHECK_SYMBOLS(Object);
	CHECK_SYMBOLS(Protocol);
	CHECK_SYMBOLS(NXConstantString);
	CHECK_SYMBOLS(NSObject);
	CHECK_SYMBOLS(NSAutoreleasePool);
	CHECK_SYMBOLS(NSString);
	CHECK_SYMBOLS(NSConstantString);
}
