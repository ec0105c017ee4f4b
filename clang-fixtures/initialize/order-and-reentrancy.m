/* +initialize reaches each class once, just before its first message, superclass
 * first. A class without one runs the inherited method with itself as self, a
 * category's replaces the class's, and the initialising thread may message the
 * class freely. Authority: Apple's documentation of +initialize. */
#include "root.h"

static char trace[256];
static void note(const char *s) { strcat(trace, s); strcat(trace, " "); }

@interface Top : Root @end
@implementation Top
+ (void)initialize { note(class_getName(self)); }
+ (int)ping { return 1; }
- (int)ping { return 2; }
@end
@interface Middle : Top @end
@implementation Middle @end
@interface Bottom : Middle @end
@implementation Bottom
+ (void)initialize
{
	note("own");
	CHECK_EQ([self ping], 1);
	Bottom *o = [self new];
	CHECK_EQ([o ping], 2);
	[o release];
}
@end
@interface Untouched : Top @end
@implementation Untouched @end

@interface Covered : Top @end
@implementation Covered
+ (void)initialize { note("hidden"); }
@end
@implementation Covered (Cover)
+ (void)initialize { note("category"); }
@end

@interface Left : Root + (void)poke; @end
@interface Right : Root + (void)poke; @end
@implementation Left
+ (void)initialize { note("L("); [Right poke]; note(")L"); }
+ (void)poke { note("l"); }
@end
@implementation Right
+ (void)initialize { note("R("); [Left poke]; note(")R"); }
+ (void)poke { note("r"); }
@end

int main(void)
{
	CHECK(objc_getClass("Untouched"), "no class");
	CHECK_STR(trace, "");
	[Bottom ping];
	[Bottom ping];
	[Middle ping];
	[Covered ping];
	CHECK_STR(trace, "Top Middle own category ");

	trace[0] = 0;
	[Left poke];
	CHECK_STR(trace, "L( R( l )R r )L l ");

	trace[0] = 0;
	Class made = objc_allocateClassPair(objc_getClass("Top"), "Made", 0);
	objc_registerClassPair(made);
	[made ping];
	CHECK_STR(trace, "Made ");
	return 0;
}
