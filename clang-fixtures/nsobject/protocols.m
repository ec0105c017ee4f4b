// A protocol is an immortal NSObject, and the copies of one that images hold are equal.
// test-link: nsobject
#include "check.h"
#import <objc/NSObject.h>

@interface Copyable : NSObject <NSCopying> @end
@implementation Copyable
- (id)copyWithZone:(NSZone *) UNUSED zone { return nil; }
@end

int main(void)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	id here = @protocol(NSCopying), registered = objc_getProtocol("NSCopying"), other = @protocol(NSObject);
	EXPECT([here isKindOfClass:[NSObject class]]);
	EXPECT([here isEqual:registered] && [here hash] == [registered hash]);
	EXPECT(![here isEqual:other] && [here hash] != [other hash]);
	EXPECT(strstr([[here description] UTF8String], "<Protocol: "));

	EXPECT([here retain] == here && [here autorelease] == here);
	for (int i = 0; i < 5; i++) [here release];
	[pool drain];
	EXPECT([Copyable conformsToProtocol:here]);
	return 0;
}
