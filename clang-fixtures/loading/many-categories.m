/* Many categories on one class arrive together, while its subclasses have cached the old answers. All
 * take effect, the last override wins, and each protocol is listed once. */
// test-plugin: categories self -DPLUG_IN
// test-link-flags: -rdynamic
#ifdef PLUG_IN
#define ROOT_INTERFACE_ONLY
#endif
#include "root.h"
#include <dlfcn.h>

#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)
#define EACH(X) TEN(X, 1) TEN(X, 2) TEN(X, 3) TEN(X, 4) TEN(X, 5) TEN(X, 6) TEN(X, 7) TEN(X, 8)
enum { COUNT = 80 };

@protocol Common @end
@interface Root (Overridden)
- (int)shared;
+ (int)shared;
@end

#ifdef PLUG_IN
#define CATEGORY(n) \
	@protocol Own##n @end \
	@interface Root (Number##n) <Common, Own##n> @end \
	@implementation Root (Number##n) \
	- (int)shared { return n; } \
	+ (int)shared { return n; } \
	- (int)only##n { return n; } \
	@end
EACH(CATEGORY)
#else
@implementation Root (Overridden)
- (int)shared { return 0; }
+ (int)shared { return 0; }
@end

#define SUBCLASS(n) @interface Heir##n : Root @end @implementation Heir##n @end
EACH(SUBCLASS)

static int call(IMP imp, id receiver, SEL selector)
{
	return ((int (*)(id, SEL))(void *)imp)(receiver, selector);
}

int main(void)
{
#define OBJECT(n) [Heir##n new],
#define NAME(n) sel_registerName("only" #n),
	Root *objects[COUNT] = { EACH(OBJECT) };
	SEL names[COUNT] = { EACH(NAME) };
	/* Some caches hold fewer names than will change, and some more. */
	for (int i = 0; i < COUNT; i++) {
		CHECK_EQ([objects[i] shared] + [object_getClass(objects[i]) shared], 0);
		for (int j = 0; j <= i; j++) EXPECT(!class_respondsToSelector(object_getClass(objects[i]), names[j]));
	}
	class_addProtocol([Root class], @protocol(Common));
	if (!dlopen("./categories.so", RTLD_NOW)) FAIL("%s", dlerror());

	/* Compilers list a file's categories in different orders. */
	int winner = [[Root new] shared];
	EXPECT(winner == 10 || winner == 89);
	for (int i = 0; i < COUNT; i++) {
		Class cls = object_getClass(objects[i]);
		EXPECT([objects[i] shared] == winner && [cls shared] == winner);
		for (int j = 0; j < COUNT; j++) {
			EXPECT(class_respondsToSelector(cls, names[j]));
			CHECK_EQ(call(class_getMethodImplementation(cls, names[j]), objects[i], names[j]), 10 + j);
		}
	}
	unsigned protocols;
	free(class_copyProtocolList([Root class], &protocols));
	CHECK_EQ(protocols, COUNT + 1);
	return 0;
}
#endif
