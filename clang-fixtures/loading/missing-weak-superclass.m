/* A subclass of a missing weak import is absent, and so are its own subclasses, in any image. They get
 * no +load, no name finds them, and code that names them has nil. The other ABIs have no weak superclasses. */
// test-needs: apple|gnustep-2
// test-arc: both
// test-library: heirs self -DLIBRARY
#include "check.h"
#include <objc/runtime.h>

__attribute__((objc_root_class))
@interface Present { Class isa; }
+ (id)itself;
@end
__attribute__((weak_import))
@interface Missing : Present @end
@interface Heir : Missing { int field; } @end
@interface Grandchild : Heir @end

extern int present_loads;
id heir_in_library(void);

#ifdef LIBRARY
int present_loads;

/* gnustep-2 imports a superclass weakly only if the file has sent it a message. */
@implementation Present
+ (id)itself { return self; }
+ (void)load { present_loads += ![Missing itself]; }
@end

@implementation Grandchild
+ (void)load { FAIL("Grandchild was loaded"); }
@end

@implementation Heir
+ (void)load { FAIL("Heir was loaded"); }
@end

id heir_in_library(void) { return [Heir itself]; }
#else
@interface Distant : Grandchild @end
@implementation Distant
+ (void)load { FAIL("Distant was loaded"); }
@end

@implementation Heir (Extra)
+ (void)load { FAIL("a category on Heir was loaded"); }
@end

@implementation Present (Extra)
+ (void)load { present_loads++; }
@end

int main(void)
{
	CHECK_EQ(present_loads, 2);
	EXPECT(!objc_lookUpClass("Heir") && !objc_getClass("Grandchild") && !objc_getClass("Distant"));
	EXPECT(!heir_in_library() && ![Heir itself] && ![Grandchild itself] && ![Distant itself]);
	EXPECT([Present itself] == objc_getClass("Present"));
	return 0;
}
#endif
