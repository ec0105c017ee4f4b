/* What the queries answer when they are called in Apple's dialect, under any ABI. */
// test-flags(!apple): -DOBJC_DIALECT=OBJC_DIALECT_APPLE
// test-unit: parts/default-caller.c
#include "parts/queries.h"
#include <objc/hooks.h>

int default_caller_finds_conformance(Class cls, const char *protocol);

static void protocols(void)
{
	/* A Foundation in the same process keeps its own answer. */
	for (int i = 0; i < 2; i++) {
		EXPECT(default_caller_finds_conformance(objc_getClass("Lower"), "Stream"));
		EXPECT(!class_conformsToProtocol(objc_getClass("Lower"), @protocol(Stream)));
	}
	expect_conformance_of_one_class();
	EXPECT(protocol_getMethodDescription(@protocol(Stream), @selector(read), YES, YES).name == sel_registerName("read"));
	EXPECT(!class_conformsToProtocol(Nil, @protocol(Stream)) && !class_addProtocol(objc_getClass("Lower"), NULL));
}

static SEL new_lazy_name(void)
{
	static int count;
	char name[32];
	snprintf(name, sizeof name, "lazy%d", count++);
	return sel_registerName(name);
}

static void resolvers(void)
{
	Class lazy = objc_getClass("Lazy");
	EXPECT(class_respondsToSelector(lazy, new_lazy_name()));
	EXPECT(class_respondsToSelector(object_getClass(lazy), new_lazy_name()));
	EXPECT(class_getInstanceMethod(lazy, new_lazy_name()) && class_getClassMethod(lazy, new_lazy_name()));
	EXPECT(class_getMethodImplementation(lazy, new_lazy_name()) == AS_IMP(answer));
	EXPECT(class_getMethodImplementation_stret(lazy, new_lazy_name()) == AS_IMP(answer));
	EXPECT(!class_respondsToSelector(lazy, @selector(absent)) && !class_respondsToSelector(Nil, @selector(absent)));
	EXPECT(class_getMethodImplementation(lazy, @selector(absent)) == AS_IMP(_objc_msgForward));
}

static id no_proxy(id receiver UNUSED, SEL name UNUSED) { return nil; }

static void class_list(void)
{
	Class classes[3] = { Nil, Nil, Nil };
	int total = objc_getClassList(NULL, 0);
	EXPECT(total > 2);
	CHECK_EQ(objc_getClassList(classes, 2), total);
	EXPECT(classes[0] && classes[1] && !classes[2]);
}

int main(void)
{
	protocols();
	resolvers();
	objc_proxy_lookup = no_proxy;
	resolvers();
	class_list();
#ifdef __NEXT_RUNTIME__
	expect_aggregates_as_words();
#endif
	return 0;
}
