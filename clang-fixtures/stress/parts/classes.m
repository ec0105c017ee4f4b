/* Steps that use and change classes. */
#include "stress.h"
#include <dlfcn.h>

enum { FIXED_METHODS = 48, MOST_PUBLISHED = 512 };

/* Each returns its index. */
static SEL fixed[FIXED_METHODS];
/* Each is swizzled by one worker alone, which therefore knows what it must return. */
static SEL swizzled[THREADS];
static long expected[THREADS];

static Class published[MOST_PUBLISHED];
static atomic_long claimed;
static _Atomic(Class) newest;

/* Kept in a published class's extra bytes. Not atomic: +initialize must order them. */
struct Progress { long started, finished; };

static long send(id receiver, SEL selector)
{
	if (random_below(2)) return ((long (*)(id, SEL))(void *)objc_msgSend)(receiver, selector);
	return ((long (*)(id, SEL))(void *)objc_msg_lookup(receiver, selector))(receiver, selector);
}

static long return_0(id self UNUSED, SEL _cmd UNUSED) { return 0; }
static long return_1(id self UNUSED, SEL _cmd UNUSED) { return 1; }
static const IMP constants[] = { (IMP)(void *)return_0, (IMP)(void *)return_1 };

static SEL numbered_selector(const char *prefix, long number)
{
	char name[64];
	snprintf(name, sizeof name, "%s%ld", prefix, number);
	SEL selector = sel_registerName(name);
	CHECK_STR(sel_getName(selector), name);
	return selector;
}

static Class allocate_class(Class superclass, const char *prefix, long number)
{
	char name[64];
	snprintf(name, sizeof name, "%s%ld", prefix, number);
	Class cls = objc_allocateClassPair(superclass, name, sizeof(struct Progress));
	EXPECT(cls);
	return cls;
}

static void initialize(Class self, SEL _cmd UNUSED)
{
	struct Progress *progress = object_getIndexedIvars(self);
	CHECK_EQ(progress->started++, 0);
	CHECK_EQ(send(self, fixed[0]) + send([[self new] autorelease], fixed[0]), 0);
	sched_yield();
	progress->finished++;
}

/* Repeats a message that +initialize sends, and so may find in the cache. */
static id new_instance(Class cls)
{
	CHECK_EQ(send(cls, fixed[0]), 0);
	struct Progress *progress = object_getIndexedIvars(cls);
	CHECK_EQ(progress->finished, 1);
	return [[cls new] autorelease];
}

/* Its cache is young, so fills, growth and swizzles meet there. */
static id newest_instance(void) { return new_instance(atomic_load_explicit(&newest, memory_order_acquire)); }

void publish_class(void)
{
	long index = atomic_fetch_add_explicit(&claimed, 1, memory_order_relaxed);
	if (index >= MOST_PUBLISHED) return;
	Class cls = published[index] = allocate_class([Tracked class], "Published", index);
	class_addMethod(object_getClass(cls), @selector(initialize), (IMP)(void *)initialize, "v@:");
	objc_registerClassPair(cls);
	atomic_store_explicit(&newest, cls, memory_order_release);
}

void use_published_class(void)
{
	id instance = newest_instance();
	EXPECT(objc_lookUpClass(object_getClassName(instance)) == object_getClass(instance));
}

void send_shared(void)
{
	id instance = newest_instance();
	long index = random_below(FIXED_METHODS);
	CHECK_EQ(send(instance, fixed[index]), index);
	CHECK_EQ(send(instance, swizzled[random_below(THREADS)]) & ~1, 0);
	CHECK_EQ(send(instance, swizzled[worker]), expected[worker]);
	long plug_in = [instance plugIn];
	EXPECT(plug_in >= 0 && plug_in <= PLUGINS);
}

void swizzle(void)
{
	IMP old = constants[expected[worker]], replacement = constants[expected[worker] ^= 1];
	if (random_below(2))
		CHECK_EQ(class_replaceMethod([Tracked class], swizzled[worker], replacement, "q@:"), old);
	else
		CHECK_EQ(method_setImplementation(class_getInstanceMethod([Tracked class], swizzled[worker]), replacement), old);
	CHECK_EQ(send(newest_instance(), swizzled[worker]), expected[worker]);
}

void use_private_class(void)
{
	Class cls = allocate_class([Tracked class], "Private", worker);
	objc_registerClassPair(cls);
	Tracked *instance = [cls new], *captured = any_new_object();
	long index = random_below(FIXED_METHODS);
	CHECK_EQ(send(instance, fixed[index]), index);
	IMP override = imp_implementationWithBlock(^long(id self UNUSED) { [captured checkAlive]; return -1; });
	EXPECT(class_addMethod(cls, fixed[index], override, "q@:"));
	CHECK_EQ(send(instance, fixed[index]), -1);
	class_setSuperclass(cls, [SelfCounted class]);
	CHECK_EQ(send(instance, swizzled[worker]), expected[worker]);
	objc_release(instance);
	objc_disposeClassPair(cls);
	EXPECT(imp_removeBlock(override));
}

void give_object_a_method(void)
{
	id object = any_new_object();
	EXPECT(object_addMethod_np(object, fixed[2], constants[1], "q@:"));
	CHECK_EQ(send(object, fixed[2]), 1);
	CHECK_EQ(send(any_new_object(), fixed[2]), 2);
}

void register_selector(void)
{
	long number = random_below(20000);
	EXPECT(numbered_selector("name", number) == numbered_selector("name", number));
}

void load_plug_in(void)
{
	long number = 1 + random_below(PLUGINS);
	char path[32], name[32];
	snprintf(path, sizeof path, "./plug-in-%ld.so", number);
	snprintf(name, sizeof name, "PlugIn%ld", number);
	void *handle = dlopen(path, RTLD_NOW);
	if (!handle) FAIL("%s", dlerror());
	CHECK_EQ(dlclose(handle), 0);
	CHECK_EQ([[[objc_lookUpClass(name) new] autorelease] plugIn], -number);
	EXPECT([newest_instance() plugIn] > 0);
}

void prepare_classes(void)
{
	for (long index = 0; index < FIXED_METHODS; index++) {
		IMP imp = imp_implementationWithBlock(^long(id self UNUSED) { return index; });
		EXPECT(class_addMethod([Tracked class], fixed[index] = numbered_selector("fixed", index), imp, "q@:"));
	}
	for (long index = 0; index < THREADS; index++)
		EXPECT(class_addMethod([Tracked class], swizzled[index] = numbered_selector("swizzled", index), constants[0], "q@:"));
	publish_class();
}

void finish_classes(void)
{
	for (long index = 0; index < MOST_PUBLISHED && published[index]; index++) {
		@autoreleasepool {
			id instance = new_instance(published[index]);
			for (long owner = 0; owner < THREADS; owner++) CHECK_EQ(send(instance, swizzled[owner]), expected[owner]);
		}
		objc_disposeClassPair(published[index]);
	}
	for (long index = 0; index < FIXED_METHODS; index++)
		EXPECT(imp_removeBlock(class_replaceMethod([Tracked class], fixed[index], constants[0], "q@:")));
}
