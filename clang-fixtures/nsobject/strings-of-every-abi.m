// Literals in different layouts, several of them instances of one class, meet in one program.
// test-link: nsobject
// test-needs: gnustep-2
// test-unit: parts/literal.m abi=gcc -DNAME=from_gcc_abi
// test-unit: parts/literal.m abi=objfw -DNAME=from_objfw
// test-unit: parts/literal.m abi=macosx-10.15 -DNAME=from_apple
// test-library: plain parts/literal.m abi=macosx-10.15 -fno-constant-cfstrings -DNAME=from_plain_apple
#include "check.h"
#import <objc/NSObject.h>

NSString *from_gcc_abi(void), *from_objfw(void), *from_apple(void), *from_plain_apple(void);

int main(void)
{
	NSString *all[] = {@"the same téxt", from_gcc_abi(), from_objfw(), from_apple(), from_plain_apple()};
	for (int i = 0; i < 5; i++) {
		CHECK_EQ([all[i] length], 13);
		for (int j = 0; j < 5; j++) EXPECT([all[i] isEqual:all[j]] && [all[i] hash] == [all[j] hash]);
	}
	CHECK_STR(object_getClassName(all[0]), "NSConstantString");
	CHECK_STR(object_getClassName(all[1]), "NSConstantString");
	CHECK_STR(object_getClassName(all[3]), "__NSCFConstantString");
	CHECK_STR(object_getClassName(@"short"), "NSTaggedPointerString");
	return 0;
}
