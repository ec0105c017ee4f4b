/* A literal is an immortal instance of the program's own string class, in the ABI's layout. */
// test-arc: both
// test-flags(!apple): -fconstant-string-class=Literal
// test-flags(apple): -fconstant-string-class=Literal -fno-constant-cfstrings
#include "root.h"

__attribute__((objc_root_class))
@interface Literal {
	Class isa;
#if __OBJC_GNUSTEP_RUNTIME_ABI__ >= 20
	unsigned flags, length, size, hash;
	const char *bytes;
#else
	const char *bytes;
	unsigned length;
#endif
}
- (const char *)bytes;
- (unsigned)length;
@end
@implementation Literal
- (const char *)bytes { return bytes; }
- (unsigned)length { return length; }
@end

static id in_data = @"stored in a variable";
static unsigned length_during_load;

@interface Early : Root @end
@implementation Early
+ (void)load { length_during_load = [(Literal *)@"read during +load" length]; }
@end

int main(void)
{
	CHECK_EQ(length_during_load, 17);
	CHECK_STR(object_getClassName(in_data), "Literal");
	for (int i = 0; i < 3; i++) {
		KEPT Literal *string = in_data;
		CHECK_STR([string bytes], "stored in a variable");
		CHECK_EQ([string length], 20);
		RELEASE(string);
	}
	return 0;
}
