/* In code of Apple's ABI, selectors of one name are one pointer, wherever they come from. */
// test-needs: apple
// test-arc: both
// test-library: other self -DLIBRARY
#ifdef LIBRARY
#include <objc/objc.h>
SEL from_library(void) { return @selector(command); }
#else
#include "root.h"

SEL from_library(void);

@interface Echo : Root @end
@implementation Echo
+ (SEL)command { return _cmd; }
@end

int main(void)
{
	SEL command = @selector(command);
	EXPECT(command == from_library());
	EXPECT(command == [Echo command]);
	EXPECT(command == sel_registerName("command"));
	EXPECT(command == method_getName(class_getClassMethod([Echo class], command)));
	return 0;
}
#endif
