#include <objc/objc.h>

@protocol Member
+ (const char *)name;
+ (SEL)selector;
+ (Protocol *)protocol;
+ (const char *)ask:(Class)other;
+ (void)raise;
+ (id)catchFrom:(Class)other;
+ (int)cleanups;
+ (void)passThrough:(Class)other;
@end

/* Every member adds a category to this class. */
__attribute__((objc_root_class)) @interface Common { Class isa; } @end
