// NSObject allocates, counts and copies, and overrides of any of it are called.
// test-link: nsobject
#include "check.h"
#import <objc/NSObject.h>

static int allocations, inits, deallocs, retains, releases, autoreleases;

@interface Plain : NSObject <NSCopying, NSMutableCopying> { @public int value; } @end
@implementation Plain
- (id)copyWithZone:(NSZone *)zone
{
	Plain *copy = [[[self class] allocWithZone:zone] init];
	copy->value = value;
	return copy;
}
- (id)mutableCopyWithZone:(NSZone *)zone
{
	Plain *copy = [self copyWithZone:zone];
	copy->value++;
	return copy;
}
- (void)dealloc { deallocs++; [super dealloc]; }
@end

@interface Watched : Plain @end
@implementation Watched
+ (id)allocWithZone:(NSZone *)zone { allocations++; return [super allocWithZone:zone]; }
- (id)init { inits++; return [super init]; }
- (id)retain { retains++; return [super retain]; }
- (oneway void)release { releases++; [super release]; }
- (id)autorelease { autoreleases++; return [super autorelease]; }
@end

static void lives_and_dies(Class cls)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	deallocs = 0;
	Plain *object = [cls new];
	CHECK_EQ(object->value, 0);
	CHECK_EQ([object retainCount], 1);
	EXPECT([object retain] == object);
	CHECK_EQ([object retainCount], 2);
	EXPECT([object autorelease] == object);
	[object release];
	CHECK_EQ([object retainCount], 1);
	CHECK_EQ(deallocs, 0);
	[pool drain];
	CHECK_EQ(deallocs, 1);
}

static void copies(void)
{
	Plain *original = [[Plain alloc] init];
	original->value = 7;
	Plain *copy = [original copy], *changed = [original mutableCopy];
	EXPECT(copy != original && [original zone] == NULL);
	CHECK_EQ(copy->value, 7);
	CHECK_EQ(changed->value, 8);
	[original release];
	[copy release];
	[changed release];
}

static void classes_are_immortal(void)
{
	id cls = [Plain class];
	EXPECT([cls retain] == cls && [cls autorelease] == cls);
	EXPECT([cls copy] == cls && [cls mutableCopy] == cls);
	EXPECT([Plain copyWithZone:NULL] == cls && [Plain mutableCopyWithZone:NULL] == cls);
	for (int i = 0; i < 5; i++) [cls release];
	EXPECT([cls retainCount] == NSUIntegerMax);
}

int main(void)
{
	CHECK_EQ(class_getInstanceSize([NSObject class]), sizeof(Class));
	lives_and_dies([Plain class]);
	lives_and_dies([Watched class]);
	EXPECT(allocations == 1 && inits == 1 && retains == 1 && autoreleases == 1);
	CHECK_EQ(releases, 2);
	[[[Watched alloc] init] release];
	EXPECT(allocations == 2 && inits == 2);
	copies();
	classes_are_immortal();
	return 0;
}
