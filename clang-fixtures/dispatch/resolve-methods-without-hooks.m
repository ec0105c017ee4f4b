/* Before giving up on a selector the runtime sends +resolveInstanceMethod: or
 * +resolveClassMethod:, and uses the method that this adds, without asking again.
 * Authority: Apple's documentation of dynamic method resolution. */
#include "root.h"

static int asked;
static int doubled(id self UNUSED, SEL _cmd UNUSED, int x) { return 2 * x; }

@interface Lazy : Root @end
@interface Lazy (Resolved)
- (int)twice:(int)x;
+ (int)classTwice:(int)x;
@end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)s
{
	if (strcmp(sel_getName(s), "twice:")) return NO;
	asked++;
	return class_addMethod(self, s, (IMP)(void *)doubled, "i20@0:8i16");
}
+ (BOOL)resolveClassMethod:(SEL)s
{
	if (strcmp(sel_getName(s), "classTwice:")) return NO;
	asked++;
	return class_addMethod(object_getClass(self), s, (IMP)(void *)doubled, "i20@0:8i16");
}
@end

int main(void)
{
	Lazy *o = [Lazy new];
	for (int i = 1; i < 4; i++) {
		CHECK_EQ([o twice:i], 2 * i);
		CHECK_EQ([Lazy classTwice:i], 2 * i);
	}
	CHECK_EQ(asked, 2);
	return 0;
}
