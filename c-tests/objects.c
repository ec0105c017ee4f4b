// Allocating, copying, reclassing and destroying instances.
// test-skip(tsan): +alloc and -init are never skipped under ThreadSanitizer
#include "support/objects.h"
#include <objc/objc-abi.h>

static char events[16];
static void note(const char *event) { strcat(events, event); }
#define CHECK_EVENTS(want) do { CHECK_STR(events, want); events[0] = 0; } while (0)

static id construct_parent(METHOD_ARGUMENTS) { note("P"); return self; }
static id construct_child(METHOD_ARGUMENTS) { note("C"); return self; }
static void destruct_parent(METHOD_ARGUMENTS) { note("p"); }
static void destruct_child(METHOD_ARGUMENTS) { note("c"); }

static Class class_with_cxx_ivars(void)
{
	Class parent = objc_allocateClassPair(root_class(), "Parent", 0);
	ADD_METHOD(parent, .cxx_construct, construct_parent, "@@:");
	ADD_METHOD(parent, .cxx_destruct, destruct_parent, "v@:");
	objc_registerClassPair(parent);
	Class child = objc_allocateClassPair(make_class(parent, "Between"), "Child", 0);
	ADD_METHOD(child, .cxx_construct, construct_child, "@@:");
	ADD_METHOD(child, .cxx_destruct, destruct_child, "v@:");
	objc_registerClassPair(child);
	return child;
}

static void instances_are_zeroed_and_aligned(void)
{
	for (size_t extra = 0; extra < 200; extra++) {
		id object = class_createInstance(root_class(), extra);
		unsigned char *bytes = object_getIndexedIvars(object);
		CHECK_EQ((uintptr_t)object % 16, 0);
		CHECK_EQ(bytes, (char *)object + class_getInstanceSize(root_class()));
		for (size_t i = 0; i < extra; i++) CHECK_EQ(bytes[i], 0);
		memset(bytes, 0xff, extra);
		CHECK_EQ(object_dispose(object), nil);
	}
	CHECK_EQ(deallocated, 0);
	EXPECT(!class_createInstance(root_class(), SIZE_MAX - 4));
}

static void a_copy_has_the_bytes_and_its_own_count(void)
{
	id original = objc_retain(class_createInstance(root_class(), 8));
	strcpy(object_getIndexedIvars(original), "payload");
	id copy = object_copy(original, 8);
	EXPECT(copy != original);
	CHECK_EQ(object_getClass(copy), root_class());
	CHECK_STR(object_getIndexedIvars(copy), "payload");
	CHECK_OWNERS(copy, 1);
}

static void the_class_can_change(void)
{
	Class other = make_class(root_class(), "Other");
	ADD_LONG_METHOD(other, value, return_2);
	id object = new_object();
	CHECK_EQ(object_setClass(object, other), root_class());
	CHECK_STR(object_getClassName(object), "Other");
	CHECK_EQ(SEND(long, object, value), 2);
	EXPECT(!object_isClass(object));
	EXPECT(object_isClass((id)other) && object_isClass((id)metaclass_of(other)));

	// Foundations set the class of raw stack memory, and poison it before freeing.
	uintptr_t stack[3] = {0x1111, 0xbad0, 0x3333};
	object_setClass((id)&stack[1], other);
	CHECK_EQ(SEND(long, &stack[1], value), 2);
	CHECK_EQ(object_setClass((id)&stack[1], (Class)0xdeadface), other);
	EXPECT(stack[0] == 0x1111 && stack[1] == 0xdeadface && stack[2] == 0x3333);
}

static void constructors_run_from_the_root_down(Class cls)
{
	id object = new_instance(cls);
	CHECK_EVENTS("PC");
	object_dispose(object);
	CHECK_EVENTS("cp");
}

static void an_instance_can_live_in_the_callers_memory(Class cls)
{
	_Alignas(16) uintptr_t memory[4] = {0x1111, 0x2222, 0, 0};
	id object = objc_constructInstance(cls, &memory[2]), value = new_object();
	CHECK_EQ(object, &memory[2]);
	CHECK_EQ(object_getClass(object), cls);
	CHECK_EVENTS("PC");
	objc_setAssociatedObject(object, events, value, OBJC_ASSOCIATION_RETAIN);
	CHECK_EQ(objc_destructInstance(object), &memory[2]);
	CHECK_EVENTS("cp");
	CHECK_OWNERS(value, 1);
	EXPECT(memory[0] == 0x1111 && memory[1] == 0x2222);
}

static id noting_alloc(METHOD_ARGUMENTS) { note("a"); return new_instance((Class)self); }
static id noting_init(METHOD_ARGUMENTS) { note("i"); return self; }

static id noting_alloc_with_zone(METHOD_ARGUMENTS, void *zone)
{
	note(zone ? "?" : "z");
	return new_instance((Class)self);
}

static void add_allocators(Class cls)
{
	ADD_METHOD(metaclass_of(cls), alloc, noting_alloc, "@@:");
	ADD_METHOD(metaclass_of(cls), allocWithZone:, noting_alloc_with_zone, "@@:^v");
	ADD_METHOD(cls, init, noting_init, "@@:");
}

static void allocate_three_ways(Class cls)
{
	CHECK_EQ(object_getClass(objc_alloc(cls)), cls);
	CHECK_EQ(object_getClass(objc_allocWithZone(cls)), cls);
	CHECK_EQ(object_getClass(objc_alloc_init(cls)), cls);
}

static void shortcuts_skip_only_trivial_methods(void)
{
	EXPECT(!objc_alloc(Nil) && !objc_allocWithZone(Nil) && !objc_alloc_init(Nil));

	Class plain = make_class(root_class(), "Plain");
	add_allocators(plain);
	allocate_three_ways(plain);
	CHECK_EVENTS("azai");

	Class trivial = objc_allocateClassPair(Nil, "Trivial", 0);
	add_allocators(trivial);
	ADD_METHOD(metaclass_of(trivial), _TrivialAllocInit, do_nothing, "v@:");
	objc_registerClassPair(trivial);
	Class child = make_class(trivial, "TrivialChild");
	allocate_three_ways(child);
	CHECK_EVENTS("");

	add_allocators(child);
	allocate_three_ways(child);
	CHECK_EVENTS("azai");
}

int main(void)
{
	Class cxx = class_with_cxx_ivars();
	instances_are_zeroed_and_aligned();
	a_copy_has_the_bytes_and_its_own_count();
	the_class_can_change();
	constructors_run_from_the_root_down(cxx);
	an_instance_can_live_in_the_callers_memory(cxx);
	shortcuts_skip_only_trivial_methods();
}
