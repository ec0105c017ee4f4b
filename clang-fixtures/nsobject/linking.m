// The classes are ready before the program's first constructor, however it is linked. A non-PIE
// program may hold its own copy of a class, which every name must then lead to.
// test-link: nsobject
// test-flags(gcc): -fconstant-string-class=NSConstantString
// test-case: static
// test-link: static
// test-case: non-pie-bfd
// test-link: bfd
// test-skip(aarch64 objfw): GNU ld for aarch64 moves only one of a copied class's names
// test-flags: -fno-pic
// test-link-flags: -no-pie
// test-library: other parts/subclass.m abi=gnustep-2.0 -DNAME=Second
// test-library: other parts/subclass.m abi=macosx-10.15 -DNAME=Third
// test-case: non-pie-lld
// test-link: lld
// test-flags: -fno-pic
// test-link-flags: -no-pie
// test-library: other parts/subclass.m abi=gnustep-2.0 -DNAME=Second
// test-library: other parts/subclass.m abi=macosx-10.15 -DNAME=Third
#include "check.h"
#import <objc/NSObject.h>
#import <objc/Object.h>

static BOOL was_ready;

__attribute__((constructor(101))) static void early(void) { was_ready = objc_getClass("NSObject") != nil; }

@interface First : NSObject @end
@implementation First @end

@interface Traditional : Object @end
@implementation Traditional @end

static void check_subclass(const char *name)
{
	id object = [(id)objc_getClass(name) new];
	EXPECT([object superclass] == [NSObject class]);
	EXPECT([object isEqual:object]);
	[object release];
}

int main(int argc, char **argv)
{
	EXPECT(was_ready);
	EXPECT([NSObject class] == (Class)objc_getClass("NSObject"));
	EXPECT([NSString superclass] == [NSObject class]);
	EXPECT([@"a literal, not tagged" isKindOfClass:[NSConstantString class]]);
	CHECK_STR([@"tagged" UTF8String], "tagged");
	EXPECT(class_getSuperclass([Traditional class]) == (Class)objc_getClass("Object"));
	check_subclass("First");
	if (argc == 2 && strcmp(argv[1], "static")) {
		check_subclass("Second");
		check_subclass("Third");
	}
	return 0;
}
