#import <Foundation/Foundation.h>

#include "check.h"

int main(void)
{
	NSAutoreleasePool *pool = [NSAutoreleasePool new];
	id here = @protocol(NSCopying), registered = objc_getProtocol("NSCopying");
	EXPECT([here isKindOfClass:[NSObject class]]);
	CHECK_EQ(([[NSSet setWithObjects:here, registered, @protocol(NSObject), nil] count]), 2);
	EXPECT([[NSDictionary dictionaryWithObject:@"value" forKey:here] objectForKey:registered]);
	EXPECT(([[NSString stringWithFormat:@"%@", here] hasPrefix:@"<Protocol: "]));
	[pool release];
	CHECK_STR(protocol_getName(here), "NSCopying");
	return 0;
}
