/* A message that nobody answers returns zero, with one warning for each class and selector. */
// test-arc: both
#include "results.h"
#include "root.h"
#include "warnings.h"

@interface Root (Missing)
- (long)number:(long)n;
- (double)real:(double)x;
- (Words)words:(long)n;
+ (id)object;
@end

@interface Mute : Root @end
@implementation Mute @end
@interface Deaf : Root @end
@implementation Deaf @end

static long seven(id self UNUSED, SEL _cmd UNUSED) { return 7; }

int main(void)
{
	KEPT Root *mute = [Mute new], *deaf = [Deaf new];
	long sum = 0;
	collect_warnings();
	for (int i = 0; i < 3; i++) sum += [mute number:5] + [deaf number:5];
	CHECK_EQ(count_warnings("number:"), 2);

	collect_warnings();
	for (int i = 0; i < 3; i++) sum += [mute real:5] + [mute words:5].b + ([Mute object] != nil);
	CHECK_EQ(count_warnings("Mute"), 3);
	CHECK_EQ(sum, 0);

	class_addMethod([Root class], @selector(number:), (IMP)(void *)seven, "q24@0:8q16");
	CHECK_EQ([mute number:5], 7);
	return 0;
}
