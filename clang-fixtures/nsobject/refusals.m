// A message that NSObject cannot carry out stops the program, and says which it was.
// test-link: nsobject
// test-matrix: few
// test-exit: abort
// test-case: instance
// test-stderr: -[Thing unknown]: unrecognized selector sent to instance 0x
// test-case: class
// test-stderr: +[Thing unknown]: unrecognized selector sent to class 0x
// test-case: copy
// test-stderr: -[Thing copyWithZone:]: unrecognized selector
// test-case: signature
// test-stderr: -[Thing methodSignatureForSelector:]: message that needs a Foundation
// test-case: pool
// test-stderr: -[NSAutoreleasePool retain]: forbidden message
// test-case: string
// test-stderr: +[NSString stringWithUTF8String:]: null C string
#include "check.h"
#import <objc/NSObject.h>

@protocol Missing
- (void)unknown;
@end

@interface Thing : NSObject @end
@implementation Thing @end

int main(int argc, char **argv)
{
	EXPECT(argc == 2);
	if (!strcmp(argv[1], "instance")) [(id<Missing>)[Thing new] unknown];
	if (!strcmp(argv[1], "class")) [(id<Missing>)[Thing class] unknown];
	if (!strcmp(argv[1], "copy")) [[Thing new] copy];
	if (!strcmp(argv[1], "signature")) [[Thing new] methodSignatureForSelector:@selector(self)];
	if (!strcmp(argv[1], "pool")) [[NSAutoreleasePool new] retain];
	if (!strcmp(argv[1], "string")) [NSString stringWithUTF8String:NULL];
	FAIL("the message was carried out");
}
