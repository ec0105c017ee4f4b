/* What the C tests share: casts, sends, and a root class that counts its deallocations. */
#ifndef TEST_OBJECTS_H
#define TEST_OBJECTS_H

#include <check.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <pthread.h>

/* Casts a function. Compilers warn of a plain cast, even to the type that a messenger needs. */
typedef void (*AnyFunction)(void);
static inline AnyFunction forget_type(AnyFunction function) { return function; }
#define AS(type, function) ((type)forget_type((AnyFunction)(function)))
#define AS_IMP(function) AS(IMP, function)
#define SELECTOR(name) sel_registerName(#name)
#define SEND(type, receiver, name) AS(type (*)(id, SEL), objc_msgSend)((id)(receiver), SELECTOR(name))
#define METHOD_ARGUMENTS UNUSED id self, UNUSED SEL _cmd

/* CHECK_STR for a string that the caller must free. */
#define CHECK_COPIED_STR(got, want) do { \
	char *copy_ = (got); \
	CHECK_STR(copy_, want); \
	free(copy_); \
} while (0)

/* Returned in memory on both CPUs. */
typedef struct { long a, b, c, d; } Big;
#define BIG_METHOD_TYPES "{Big=qqqq}@:"

static inline long return_1(METHOD_ARGUMENTS) { return 1; }
static inline long return_2(METHOD_ARGUMENTS) { return 2; }
static inline long return_3(METHOD_ARGUMENTS) { return 3; }
static inline Big return_big(METHOD_ARGUMENTS) { return (Big){1, 2, 3, 4}; }
static inline void do_nothing(METHOD_ARGUMENTS) {}

static inline long call_long(IMP imp, id receiver, SEL selector)
{
	return AS(long (*)(id, SEL), imp)(receiver, selector);
}

static inline Class metaclass_of(Class cls) { return object_getClass((id)cls); }

#define ADD_METHOD(cls, name, function, types) \
	EXPECT(class_addMethod(cls, SELECTOR(name), AS_IMP(function), types))
#define ADD_LONG_METHOD(cls, name, function) ADD_METHOD(cls, name, function, "q@:")

static inline Class make_class(Class superclass, const char *name)
{
	Class cls = objc_allocateClassPair(superclass, name, 0);
	EXPECT(cls);
	objc_registerClassPair(cls);
	return cls;
}

UNUSED static _Atomic long deallocated;

static inline void root_dealloc(METHOD_ARGUMENTS)
{
	deallocated++;
	object_dispose(self);
}

/* The runtime counts its instances. */
static inline Class root_class(void)
{
	Class root = objc_lookUpClass("Root");
	if (root) return root;
	root = make_class(Nil, "Root");
	ADD_METHOD(root, dealloc, root_dealloc, "v@:");
	ADD_METHOD(root, _ARCCompliantRetainRelease, do_nothing, "v@:");
	return root;
}

static inline id new_instance(Class cls)
{
	id object = class_createInstance(cls, 0);
	EXPECT(object);
	return object;
}

static inline id new_object(void) { return new_instance(root_class()); }

#define CHECK_OWNERS(object, count) CHECK_EQ(object_getRetainCount_np(object), count)

/* Whether a list of pointers holds `item`. */
static inline int list_has(const void *list, unsigned count, const void *item)
{
	for (unsigned i = 0; i < count; i++)
		if (!memcmp((const char *)list + i * sizeof item, &item, sizeof item)) return 1;
	return 0;
}

static inline void *run_in_thread(void *(*body)(void *), void *argument)
{
	pthread_t thread;
	void *result;
	CHECK_EQ(pthread_create(&thread, NULL, body, argument), 0);
	CHECK_EQ(pthread_join(thread, &result), 0);
	return result;
}

#endif
