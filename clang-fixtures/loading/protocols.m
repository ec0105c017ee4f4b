/* Compiled protocols are immortal objects that can be found by name and that describe their
 * methods, their parents and, where the compiler records them, their optional methods. */
// test-arc: both
#include "root.h"

@protocol Base
- (int)required:(double)x;
+ (void)requiredOfClass;
@end
@protocol Derived <Base>
@optional
- (void)optional;
@end
@protocol OnlyNamed @end

@interface Adopter : Root <Derived> @end
@implementation Adopter
- (int)required:(double)x { return x; }
+ (void)requiredOfClass {}
@end

static BOOL lists(Protocol *protocol, SEL name, BOOL required, BOOL instance)
{
	return sel_isEqual(protocol_getMethodDescription(protocol, name, required, instance).name, name);
}

int main(void)
{
	Protocol *base = @protocol(Base), *derived = @protocol(Derived);
	CHECK_STR(protocol_getName(derived), "Derived");
	CHECK_STR(object_getClassName((id)derived), "Protocol");
	EXPECT(protocol_isEqual(objc_getProtocol("Base"), base));
	EXPECT(protocol_isEqual(objc_getProtocol("OnlyNamed"), @protocol(OnlyNamed)));
	EXPECT(!objc_getProtocol("Absent"));

	EXPECT(protocol_conformsToProtocol(derived, base) && !protocol_conformsToProtocol(base, derived));
	EXPECT(class_conformsToProtocol([Adopter class], base));
	EXPECT(!class_conformsToProtocol([Adopter class], @protocol(OnlyNamed)));
	EXPECT(!class_conformsToProtocol([Root class], base));

	EXPECT(lists(base, @selector(required:), YES, YES) && !lists(base, @selector(required:), YES, NO));
	EXPECT(lists(base, @selector(requiredOfClass), YES, NO));
#ifdef __clang__
	EXPECT(lists(derived, @selector(optional), NO, YES) && !lists(derived, @selector(optional), YES, YES));
#endif

#ifndef UNDER_ARC
	for (int i = 0; i < 3; i++) objc_release((id)base);
	EXPECT(objc_retain((id)base) == (id)base);
	CHECK_STR(protocol_getName(base), "Base");
#endif
	return 0;
}
