/* What the queries answer about classes and protocols of GCC's dialect. */
// test-needs: gcc-abi
#include "parts/queries.h"
#include <objc/Object.h>
#include <objc/thr.h>
#include <pthread.h>

static void protocols(void)
{
	expect_conformance_of_one_class();
	EXPECT(protocol_getMethodDescription(@protocol(Stream), @selector(close), YES, YES).name);
	EXPECT(!protocol_getMethodDescription(@protocol(Stream), @selector(read), YES, YES).name);
}

static void methods(void)
{
	EXPECT(class_respondsToSelector(objc_getClass("Late"), @selector(late)));
	EXPECT(!class_respondsToSelector(objc_getClass("Lazy"), @selector(lazyOne)));
	IMP inherited = class_getMethodImplementation(objc_getClass("Upper"), @selector(read));
	EXPECT(class_replaceMethod(objc_getClass("Lower"), @selector(read), AS_IMP(answer), "i16@0:8") == inherited);
	CHECK_EQ([(Lower *)[Lower make] read], 42);
	EXPECT(!class_replaceMethod(objc_getClass("Lower"), @selector(novel), AS_IMP(answer), "i16@0:8"));
}

static int initializations;

@interface Sleeper : Base @end
@implementation Sleeper
+ (void)initialize { initializations++; }
@end

static void misses(void)
{
	Class sleeper = objc_getClass("Sleeper"), lazy = objc_getClass("Lazy");
	EXPECT(!class_getClassMethod(sleeper, @selector(absent)) && initializations == 0);
	EXPECT(!class_getInstanceMethod(sleeper, @selector(absent)) && initializations == 1);
	EXPECT([lazy make]);
	EXPECT(!class_getInstanceMethod(object_getClass(lazy), @selector(lazyTwo)));
	EXPECT(class_getClassMethod(lazy, @selector(lazyTwo)));
}

static void class_list(void)
{
	Class classes[64];
	CHECK_EQ(objc_getClassList(classes, 2), 2);
	int count = objc_getClassList(classes, 64);
	CHECK_EQ(count, objc_getClassList(NULL, 0));
	for (int i = 0; i < count; i++) {
		EXPECT(class_respondsToSelector(object_getClass(classes[i]), @selector(class)));
		CHECK_STR(class_getName([classes[i] class]), class_getName(classes[i]));
	}
	EXPECT(!class_respondsToSelector(objc_getClass("Base"), @selector(class)));
}

@interface Object (Extra)
- (int)extra;
@end
@interface Object (Later)
- (int)addedLater;
@end
@implementation Object (Extra)
- (int)extra { return 1; }
@end

static void metaclasses(void)
{
	id lower = objc_getClass("Lower");
	EXPECT([lower isEqual:lower]);
	CHECK_EQ([lower extra], 1);
	EXPECT(!class_respondsToSelector(object_getClass(lower), @selector(init)));
	EXPECT(!class_respondsToSelector(object_getClass(lower), @selector(addedLater)));
	EXPECT(class_addMethod(objc_getClass("Object"), @selector(addedLater), AS_IMP(answer), "i16@0:8"));
	CHECK_EQ([lower addedLater], 42);
#ifdef OBJC_API_VERSION /* Not on GCC's runtime, where classes go on running a copy of the method. */
	method_setImplementation(class_getInstanceMethod(objc_getClass("Object"), @selector(extra)), AS_IMP(answer));
	CHECK_EQ([lower extra], 42);
#endif

	EXPECT(class_conformsToProtocol(objc_getMetaClass("Upper"), @protocol(Stream)));
	EXPECT(!class_conformsToProtocol(object_getClass(lower), @protocol(Stream)));
}

static void *exit_at_once(void *argument)
{
	objc_thread_exit();
	return argument;
}

static void rare_names(void)
{
	pthread_t thread;
	void *result;
	CHECK_EQ(__objc_init_thread_system(), 0);
	EXPECT(!pthread_create(&thread, NULL, exit_at_once, NULL) && !pthread_join(thread, &result));
	EXPECT(result == &__objc_thread_exit_status);
	class_ivar_set_gcinvisible(objc_getClass("Upper"), "isa", YES);
	CHECK_STR(ivar_getTypeEncoding(class_getInstanceVariable(objc_getClass("Upper"), "isa")), "#");
}

int main(void)
{
	protocols();
	methods();
	misses();
	class_list();
	metaclasses();
	expect_aggregates_as_words();
	rare_names();
	return 0;
}
