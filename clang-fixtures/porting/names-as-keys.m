// Every selector of one name gives the same address for that name, which ported code can use as a key.
// test-library: other self -DOTHER
#include "check.h"
#include <objc/runtime.h>

SEL from_other_library(void);

#ifdef OTHER
SEL from_other_library(void) { return @selector(title); }
#else
__attribute__((objc_root_class))
@interface Page @end
@implementation Page
+ (const char *)title { return sel_getName(_cmd); }
@end

int main(void)
{
	const char *key = sel_getName(@selector(title));
	EXPECT([Page title] == key);
	EXPECT(sel_getName(from_other_library()) == key);
	EXPECT(sel_getName(sel_registerName("title")) == key);
	EXPECT(sel_getName(sel_registerTypedName_np("title", "i@:")) == key);
	return 0;
}
#endif
