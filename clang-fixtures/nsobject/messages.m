// -performSelector:, resolving and forwarding; exceptions pass through NSObject's methods.
// test-link: nsobject
#include "check.h"
#import <objc/NSObject.h>

@protocol Missing
- (int)late;
- (int)asked;
- (int)forwarded;
- (void)unknown;
+ (int)late;
@end

static int seven(UNUSED id self, UNUSED SEL name) { return 7; }

static BOOL add_if_late(Class cls, SEL name)
{
	return (sel_isEqual(name, @selector(late)) || sel_isEqual(name, @selector(asked))) &&
		class_addMethod(cls, name, (IMP)(void (*)(void))seven, "i@:");
}

@interface Target : NSObject @end
@implementation Target
- (int)forwarded { return 8; }
- (id)echo:(id)object { return object; }
- (id)skip:(id)first take:(id)second { (void)first; return second; }
+ (id)echo:(id)object { return object; }
@end

@interface Dynamic : NSObject { @public Target *target; } @end
@implementation Dynamic
+ (BOOL)resolveInstanceMethod:(SEL)name { return add_if_late(self, name) || [super resolveInstanceMethod:name]; }
+ (BOOL)resolveClassMethod:(SEL)name
{
	return add_if_late(object_getClass(self), name) || [super resolveClassMethod:name];
}
- (id)forwardingTargetForSelector:(SEL)name
{
	return [target respondsToSelector:name] ? target : [super forwardingTargetForSelector:name];
}
- (void)doesNotRecognizeSelector:(SEL)name { (void)name; @throw self; }
- (id)copyWithZone:(NSZone *)zone { (void)zone; @throw self; }
- (NSString *)description { @throw self; }
- (void)dealloc { @throw self; [super dealloc]; }
@end

@interface Refusing : NSObject @end
@implementation Refusing
- (id)init { @throw self; }
@end

#define EXPECT_THROWS(statement) do { \
	volatile int caught = 0; \
	@try { statement; } @catch (NSObject *thrown) { caught = thrown != nil; } \
	if (!caught) FAIL("%s did not throw", #statement); \
} while (0)

int main(void)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	Target *target = [Target new];
	EXPECT([target performSelector:@selector(self)] == target);
	EXPECT([target performSelector:@selector(echo:) withObject:pool] == pool);
	EXPECT([target performSelector:@selector(skip:take:) withObject:nil withObject:pool] == pool);
	EXPECT([Target performSelector:@selector(echo:) withObject:target] == target);

	Dynamic *dynamic = [Dynamic new];
	dynamic->target = target;
	CHECK_EQ([(id<Missing>)dynamic late], 7);
	CHECK_EQ([(id<Missing>)[Dynamic class] late], 7);
	EXPECT([dynamic respondsToSelector:@selector(asked)] && [Dynamic respondsToSelector:@selector(asked)]);
	CHECK_EQ([(id<Missing>)dynamic forwarded], 8);
	EXPECT(![dynamic respondsToSelector:@selector(forwarded)]);

	EXPECT_THROWS([(id<Missing>)dynamic unknown]);
	EXPECT_THROWS([dynamic performSelector:@selector(unknown)]);
	EXPECT_THROWS([dynamic performSelector:(SEL)0]);
	EXPECT_THROWS([dynamic methodForSelector:(SEL)0]);
	EXPECT_THROWS([dynamic forwardInvocation:nil]);
	EXPECT_THROWS([dynamic copy]);
	EXPECT_THROWS([dynamic debugDescription]);
	EXPECT_THROWS([Refusing new]);
	EXPECT_THROWS([dynamic release]);
	return 0;
}
