/* What the queries answer in libobjc2's dialect, which a program of any ABI can choose. */
// test-flags: -DOBJC_DIALECT=OBJC_DIALECT_GNUSTEP
// test-stderr: -[Relay ping]: unrecognized selector
#include "parts/queries.h"

@interface Base (Absent)
- (id)ping;
@end

@interface Relay : Base @end
@implementation Relay
- (void *)forward:(SEL)name :(void *)frame { FAIL("%s was forwarded with %p", sel_getName(name), frame); }
@end

int main(void)
{
	Class lower = objc_getClass("Lower"), two[2];
	EXPECT(class_conformsToProtocol(lower, @protocol(Readable)) && !class_addProtocol(lower, @protocol(Stream)));
	CHECK_EQ(count_own_protocols(lower), 0);
	EXPECT(protocol_getMethodDescription(@protocol(Stream), @selector(read), YES, YES).name == sel_registerName("read"));
	EXPECT(method_getName(class_getInstanceMethod(lower, @selector(read))) == sel_registerName("read"));
	EXPECT(!class_respondsToSelector(objc_getClass("Late"), @selector(late)));
	EXPECT(!class_respondsToSelector(objc_getClass("Lazy"), @selector(lazyOne)));
	EXPECT(!class_replaceMethod(lower, @selector(read), AS_IMP(answer), "i16@0:8"));
	CHECK_EQ(objc_getClassList(two, 2), 2);

	Upper *upper = [Upper make];
	void *address = NULL;
	EXPECT(object_getInstanceVariable(upper, "wrapper", &address) && address == &upper->wrapper);
	EXPECT(![[Relay make] ping]);
	return 0;
}
