/* One class, called NAME, and a category, for each ABI. */
#include "member.h"
#include <objc/runtime.h>

static int cleanups;

__attribute__((objc_root_class)) @interface NAME <Member> { Class isa; } @end
@implementation NAME
+ (const char *)name { return class_getName(self); }
+ (SEL)selector { return @selector(ask:); }
+ (Protocol *)protocol { return @protocol(Member); }
+ (const char *)ask:(Class)other { return [other name]; }
+ (void)raise { @throw class_createInstance(self, 0); }
+ (id)catchFrom:(Class)other
{
	@try { [other raise]; }
	@catch (NAME *own) { return self; }
	@catch (id foreign) { return foreign; }
	return nil;
}
+ (int)cleanups { return cleanups; }
+ (void)passThrough:(Class)other { @try { [other raise]; } @finally { cleanups++; } }
@end

@interface Common (NAME) @end
@implementation Common (NAME)
+ (Class)NAME { return objc_lookUpClass(sel_getName(_cmd)); }
@end
