/* Classes and protocols about which the dialects answer differently. */
#include "base.h"

@protocol Readable
- (int)read;
@end
@protocol Stream <Readable>
- (void)close;
@end

static int answer(id self UNUSED, SEL name UNUSED) { return 42; }

typedef struct { const char *text; } Wrapper;

@interface Upper : Base <Stream> { @public Wrapper wrapper; } @end
@implementation Upper
- (int)read { return 1; }
- (void)close {}
@end

@interface Lower : Upper @end
@implementation Lower @end

@interface Late : Base @end
@implementation Late
+ (void)initialize { class_addMethod(self, @selector(late), AS_IMP(answer), "i16@0:8"); }
@end

/* It makes any method whose name starts with "lazy". */
@interface Lazy : Base @end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)name
{
	/* A resolver may ask what it is being asked. */
	if (class_respondsToSelector(self, name) || strncmp(sel_getName(name), "lazy", 4)) return NO;
	return class_addMethod(self, name, AS_IMP(answer), "i16@0:8");
}
+ (BOOL)resolveClassMethod:(SEL)name
{
	if (strncmp(sel_getName(name), "lazy", 4)) return NO;
	return class_addMethod(object_getClass(self), name, AS_IMP(answer), "i16@0:8");
}
@end

static inline unsigned count_own_protocols(Class cls)
{
	unsigned count;
	free(class_copyProtocolList(cls, &count));
	return count;
}

static inline void expect_conformance_of_one_class(void)
{
	Class upper = objc_getClass("Upper"), lower = objc_getClass("Lower");
	EXPECT(class_conformsToProtocol(upper, @protocol(Readable)) && !class_addProtocol(upper, @protocol(Readable)));
	EXPECT(!class_conformsToProtocol(lower, @protocol(Stream)));
	EXPECT(class_addProtocol(lower, @protocol(Stream)) && !class_addProtocol(lower, @protocol(Stream)));
	EXPECT(class_conformsToProtocol(lower, @protocol(Readable)));
	CHECK_EQ(count_own_protocols(lower), 1);
}

static inline void expect_aggregates_as_words(void)
{
	Upper *upper = [Upper make];
	void *word = NULL;
	EXPECT(object_setInstanceVariable(upper, "wrapper", "text") && object_getInstanceVariable(upper, "wrapper", &word));
	CHECK_STR(upper->wrapper.text, "text");
	EXPECT(word == upper->wrapper.text);
}
