/* 128-bit integers (t, T) and vectors (![size,alignment type]) are types like any
 * other: they can be measured and skipped, and a method that takes them can be
 * taken apart. Authority: the GNU runtime's documented type encodings; C's layout rules. */
#include "root.h"
#include <objc/encoding.h>

struct Wide { char c; __int128 n; };

@interface Maths : Root @end
@implementation Maths
- (unsigned __int128)add:(__int128)a to:(_Complex double)b flag:(char)c { return a; }
@end

static void argument_is(Method m, unsigned index, const char *want)
{
	char *got = method_copyArgumentType(m, index);
	CHECK_STR(got, want);
	free(got);
}

int main(void)
{
	Method m = class_getInstanceMethod([Maths class], @selector(add:to:flag:));
	CHECK_EQ(method_getNumberOfArguments(m), 5);
	CHECK_STR(method_copyReturnType(m), @encode(unsigned __int128));
	argument_is(m, 2, @encode(__int128));
	argument_is(m, 3, @encode(_Complex double));
	argument_is(m, 4, @encode(char));

	CHECK_EQ(objc_sizeof_type(@encode(__int128)), sizeof(__int128));
	CHECK_EQ(objc_sizeof_type(@encode(struct Wide)), sizeof(struct Wide));
	CHECK_EQ(objc_alignof_type(@encode(struct Wide)), _Alignof(struct Wide));

	CHECK_EQ(objc_sizeof_type("![16,16f]"), 16);
	CHECK_EQ(objc_alignof_type("![32,32d]"), 32);
	CHECK_STR(objc_skip_typespec("![16,16i]c"), "c");
	return 0;
}
