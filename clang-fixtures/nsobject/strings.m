// String literals work in each ABI's layout, and equal one another and strings made at run time.
// test-link: nsobject
// test-arc: both
// test-flags(gcc): -fconstant-string-class=NSConstantString
// test-case: own-abi
// test-case: plain-apple-layout
// test-needs: apple
// test-flags: -fno-constant-cfstrings
// test-case: named-class
// test-needs: clang !apple
// test-flags: -fconstant-string-class=NSConstantString
#include "check.h"
#import <objc/NSObject.h>
#include <objc/objc-arc.h>

@interface NSConstantString (Literals)
- (BOOL)isLiteral;
@end
@implementation NSConstantString (Literals)
- (BOOL)isLiteral { return YES; }
@end

@interface Greeting : NSString @end
@implementation Greeting
- (const char *)UTF8String { return "hello"; }
@end

static void check_literal(NSString *literal, const char *text, NSUInteger length)
{
	// Reading a literal needs no pool, and its text stays where it is.
	CHECK_STR([literal UTF8String], text);
	EXPECT([literal UTF8String] == [literal UTF8String]);
	CHECK_EQ([literal length], length);
	EXPECT([literal isKindOfClass:[NSConstantString class]] && [(NSConstantString *)literal isLiteral]);
	EXPECT([literal description] == literal && [literal copy] == literal);
	EXPECT([literal conformsToProtocol:@protocol(NSCopying)]);
#if !__has_feature(objc_arc)
	EXPECT([literal retain] == literal && [literal autorelease] == literal);
	for (int i = 0; i < 5; i++) [literal release];
	EXPECT([literal retainCount] == NSUIntegerMax);
#else
	__weak NSString *weak = literal;
	EXPECT(weak == literal);
#endif

	void *pool = objc_autoreleasePoolPush();
	NSString *made = [NSString stringWithUTF8String:text];
	EXPECT([made UTF8String] != text && [made copy] == made);
	EXPECT([made isEqual:literal] && [literal isEqualToString:made]);
	CHECK_EQ([made hash], [literal hash]);
	CHECK_EQ([made length], length);
	EXPECT(![literal isEqual:@"something else"] && ![literal isEqual:nil] && ![literal isEqual:[NSObject class]]);
	objc_autoreleasePoolPop(pool);
}

#define LITERAL(text, length) check_literal(@text, text, length)

int main(void)
{
	LITERAL("", 0);
	LITERAL("a", 1);
	LITERAL("8 chars~", 8);
	LITERAL("9 chars..", 9);
	LITERAL("é", 1);
	LITERAL("naïve € 😀", 10);

	EXPECT([@"hello" isEqual:[Greeting new]] && [@"" isEqual:[NSString new]]);
	EXPECT([@"hello" hash] != [@"hellp" hash]);
#ifdef __clang__
	CHECK_EQ([@"a\0b" length], 3);
	EXPECT(![@"long enough\0b" isEqual:@"long enough\0c"]);
#endif
	return 0;
}
