// What NSObject answers about classes, protocols, methods and identity.
// test-link: nsobject
// test-arc: both
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-arc.h>

@protocol Base @end
@protocol Derived <Base> @end
@protocol Unrelated @end

#ifdef __clang__
#pragma clang diagnostic ignored "-Wdeprecated-objc-isa-usage"
#endif

@interface Parent : NSObject <Derived> @end
@implementation Parent
+ (int)number { return 1; }
- (int)number { return 2; }
- (Class)isaVariable { return isa; }
@end

@interface Child : Parent @end
@implementation Child
- (int)extra { return 3; }
@end

@interface Disguised : Child @end
@implementation Disguised
- (Class)class { return [Parent class]; }
@end

@interface NSObject (Everywhere)
- (int)everywhere;
@end
@implementation NSObject (Everywhere)
- (int)everywhere { return 4; }
@end

static int call(IMP imp, id receiver, SEL name) { return ((int (*)(id, SEL))(void (*)(void))imp)(receiver, name); }

static void classes(Child *child)
{
	EXPECT([child self] == child && [child class] == [Child class] && [child isaVariable] == [Child class]);
	EXPECT([child superclass] == [Parent class] && [Child superclass] == [Parent class]);
	EXPECT([NSObject superclass] == Nil && (id)[Child self] == [Child class]);
	EXPECT([child isKindOfClass:[NSObject class]] && ![child isKindOfClass:[Disguised class]]);
	EXPECT(![child isKindOfClass:Nil] && ![child isProxy]);
	EXPECT([child isMemberOfClass:[Child class]] && ![child isMemberOfClass:[Parent class]]);
	EXPECT([Child isSubclassOfClass:[Child class]] && ![Parent isSubclassOfClass:[Child class]]);

	// A class is an instance of its metaclass, and the root metaclass inherits from the root class.
	id cls = [Child class];
	EXPECT([cls isMemberOfClass:object_getClass(cls)] && ![cls isKindOfClass:[Child class]]);
	EXPECT([cls isKindOfClass:[NSObject class]]);
	CHECK_EQ([cls everywhere], 4);
	CHECK_EQ([child everywhere], 4);

	Disguised *disguised = [Disguised new];
	EXPECT([disguised isMemberOfClass:[Parent class]] && ![disguised isKindOfClass:[Child class]]);
}

static void protocols(Child *child)
{
	EXPECT([child conformsToProtocol:@protocol(Base)] && [Child conformsToProtocol:@protocol(Derived)]);
	EXPECT([child conformsToProtocol:@protocol(NSObject)]);
	EXPECT(![child conformsToProtocol:@protocol(Unrelated)] && ![child conformsToProtocol:nil]);

	unsigned count;
	struct objc_method_description *required =
		protocol_copyMethodDescriptionList(objc_getProtocol("NSObject"), YES, YES, &count);
	CHECK_EQ(count, 19);
	for (unsigned i = 0; i < count; i++)
		EXPECT([child respondsToSelector:required[i].name] && [Child respondsToSelector:required[i].name]);
	free(required);
	CHECK_STR(property_getAttributes(class_getProperty([NSObject class], "hash")), "TQ,R");
}

static void methods(Child *child)
{
	SEL number = @selector(number), extra = @selector(extra);
	EXPECT([child respondsToSelector:extra] && ![Child respondsToSelector:extra]);
	EXPECT([Child instancesRespondToSelector:extra] && ![Parent instancesRespondToSelector:extra]);
	EXPECT(![child respondsToSelector:(SEL)0]);
	CHECK_EQ(call([Child methodForSelector:number], [Child class], number), 1);
	CHECK_EQ(call([child methodForSelector:number], child, number), 2);
	CHECK_EQ(call([Child instanceMethodForSelector:extra], child, extra), 3);
}

static void identity(Child *child)
{
	EXPECT([child isEqual:child] && ![child isEqual:[Child new]] && ![child isEqual:nil]);
	EXPECT([Child isEqual:[Child class]] && ![Child isEqual:child]);
	CHECK_EQ([child hash], (uintptr_t)child);
	CHECK_EQ([Child hash], (uintptr_t)[Child class]);

	char expected[64];
	snprintf(expected, sizeof expected, "<Child: %#lx>", [child hash]);
	CHECK_STR([[child description] UTF8String], expected);
	CHECK_STR([[child debugDescription] UTF8String], expected);
	CHECK_STR([[Child description] UTF8String], "Child");
	CHECK_STR([[Child debugDescription] UTF8String], "Child");
}

int main(void)
{
	void *pool = objc_autoreleasePoolPush();
	Child *child = [Child new];
	classes(child);
	protocols(child);
	methods(child);
	identity(child);
	objc_autoreleasePoolPop(pool);
	return 0;
}
