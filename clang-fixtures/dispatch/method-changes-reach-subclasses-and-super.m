/* A change to a class's methods shows in the very next send, to the class, to its
 * subclasses and through super, however often the old method was called. An
 * override stays in force. The root class's instance methods serve classes too.
 * Authority: Apple's documentation of class_addMethod, class_replaceMethod,
 * method_setImplementation and method_exchangeImplementations. */
#include "root.h"

@interface Root (Late) - (int)late; + (int)late; @end
@interface A : Root @end
@implementation A
- (int)value { return 1; }
+ (int)one { return 1; }
+ (int)two { return 2; }
@end
@interface B : A @end
@implementation B @end
@interface C : B @end
@implementation C
- (int)viaSuper { return [super value]; }
+ (int)viaSuper { return [super one]; }
@end
@interface D : C @end
@implementation D
- (int)value { return 100 + [super value]; }
@end

static int ten(id self UNUSED, SEL _cmd UNUSED) { return 10; }
static int twenty(id self UNUSED, SEL _cmd UNUSED) { return 20; }
static int thirty(id self UNUSED, SEL _cmd UNUSED) { return 30; }

#define CHECK_VALUES(in_a, in_b) for (int i = 0; i < 100; i++) { \
	CHECK_EQ([a value], in_a); CHECK_EQ([c value], in_b); \
	CHECK_EQ([c viaSuper], in_b); CHECK_EQ([d value], 100 + in_b); }

int main(void)
{
	A *a = [A new];
	C *c = [C new];
	D *d = [D new];
	Method m = class_getInstanceMethod([A class], @selector(value));
	const char *types = method_getTypeEncoding(m);
	CHECK_VALUES(1, 1);
	method_setImplementation(m, (IMP)(void *)ten);
	CHECK_VALUES(10, 10);
	CHECK(class_addMethod([B class], @selector(value), (IMP)(void *)twenty, types), "NO");
	CHECK_VALUES(10, 20);
	CHECK(!class_addMethod([B class], @selector(value), (IMP)(void *)thirty, types), "YES");
	CHECK_EQ(class_replaceMethod([A class], @selector(value), (IMP)(void *)thirty, types), (IMP)(void *)ten);
	CHECK_VALUES(30, 20);
	CHECK_EQ(class_replaceMethod([B class], @selector(value), (IMP)(void *)ten, types), (IMP)(void *)twenty);
	CHECK_VALUES(30, 10);

	CHECK_EQ([D one] + [C viaSuper], 2);
	method_exchangeImplementations(class_getClassMethod([A class], @selector(one)),
		class_getClassMethod([A class], @selector(two)));
	CHECK_EQ([D one] + [C viaSuper], 4);

	CHECK(!class_respondsToSelector([D class], @selector(late)), "YES");
	class_addMethod([Root class], @selector(late), (IMP)(void *)ten, types);
	CHECK(class_respondsToSelector([D class], @selector(late)), "NO");
	CHECK_EQ([d late], 10);
	CHECK_EQ([D late], 10);
	return 0;
}
