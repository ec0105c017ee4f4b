// Blocks are NSObjects. Only a copy moves one off the stack.
// test-link: nsobject
// test-needs: blocks
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-arc.h>

static int freed;

@interface Captured : NSObject @end
@implementation Captured
- (int)number { return 5; }
- (void)dealloc { freed++; [super dealloc]; }
@end

static void class_is(id block, const char *name)
{
	CHECK_STR(class_getName([block class]), name);
	CHECK_STR(class_getName([block superclass]), "NSBlock");
	EXPECT([[block superclass] superclass] == [NSObject class]);
	EXPECT([block conformsToProtocol:@protocol(NSCopying)]);
}

int main(void)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	id global = ^{};
	class_is(global, "__NSGlobalBlock__");
	EXPECT([global copy] == global && [global retain] == global && [global autorelease] == global);
	for (int i = 0; i < 5; i++) [global release];

	Captured *captured = [Captured new];
	int (^stack)(void) = ^{ return [captured number]; };
	class_is(stack, "__NSStackBlock__");
	EXPECT([stack retain] == stack && objc_retain(stack) == stack);
	[stack release];
	CHECK_EQ([captured retainCount], 1);

	int (^heap)(void) = [stack copy];
	class_is(heap, "__NSMallocBlock__");
	[captured release];
	EXPECT([heap copyWithZone:NULL] == heap && [heap retain] == heap);
	CHECK_EQ([heap retainCount], 3);
	[heap release];
	[heap release];
	[heap autorelease];
	CHECK_EQ(heap(), 5);
	CHECK_EQ(freed, 0);
	[pool drain];
	CHECK_EQ(freed, 1);
	return 0;
}
