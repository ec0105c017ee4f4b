// Weak references managed by hand.
#include "support/objects.h"
#include <objc/hooks.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

static id peek(id *weak)
{
	id object = objc_loadWeakRetained(weak);
	objc_release(object);
	return object;
}

static void references_clear_with_their_object(void)
{
	id first = new_object(), second = new_object();
	id weak = (id)0xbad0, copy = (id)0xbad0, moved = (id)0xbad0, retargeted = nil;
	CHECK_EQ(objc_initWeak(&weak, first), first);
	objc_copyWeak(&copy, &weak);
	objc_moveWeak(&moved, &copy);
	CHECK_EQ(objc_storeWeak(&retargeted, first), first);
	CHECK_EQ(objc_storeWeak(&retargeted, second), second);
	EXPECT(peek(&weak) == first && peek(&moved) == first && !peek(&copy));
	CHECK_OWNERS(first, 1);

	void *pool = objc_autoreleasePoolPush();
	CHECK_EQ(objc_loadWeak(&weak), first);
	objc_release(first);
	CHECK_EQ(peek(&weak), first);
	objc_autoreleasePoolPop(pool);
	EXPECT(!peek(&weak) && !peek(&moved) && !objc_loadWeak(&weak));
	CHECK_EQ(peek(&retargeted), second);

	// Once destroyed, the location is no longer the runtime's to write.
	objc_destroyWeak(&retargeted);
	retargeted = (id)0xbad0;
	objc_release(second);
	CHECK_EQ(retargeted, 0xbad0);
	objc_destroyWeak(&weak);
	objc_destroyWeak(&moved);
	objc_destroyWeak(&copy);
}

static void a_dying_object_cannot_be_reached(void)
{
	id object = new_object(), before, after;
	objc_initWeak(&before, object);
	EXPECT(objc_release_fast_no_destroy_np(object));
	EXPECT(!peek(&before));
	EXPECT(!objc_initWeak(&after, object) && !peek(&after));
	object_dispose(object);
	objc_destroyWeak(&before);
	objc_destroyWeak(&after);
}

// GNUstep's NSPointerArray grows by realloc, and drops references that it has not destroyed.
static void references_may_be_moved_and_abandoned(void)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	id *old = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), moved;
	EXPECT(old != MAP_FAILED);
	id object = new_object();
	objc_initWeak(&old[0], object);
	objc_initWeak(&old[1], object);
	moved = old[0];
	CHECK_EQ(munmap(old, page), 0);
	CHECK_EQ(peek(&moved), object);
	objc_release(object);
	id read = moved;
	EXPECT(!peek(&read));
	CHECK_EQ(read, nil);

	// Nor does a later object at the same address bring the reference back.
	for (int i = 0; i < 100; i++) {
		id later = new_object(), weak;
		objc_initWeak(&weak, later);
		read = moved;
		EXPECT(peek(&weak) == later && !peek(&read));
		objc_release(later);
		objc_destroyWeak(&weak);
	}
	objc_destroyWeak(&moved);
}

static void destructing_clears_a_reference_that_is_read_often(void)
{
	id object = new_instance(make_class(root_class(), "Destructed")), weak;
	objc_initWeak(&weak, object);
	for (int i = 0; i < 100; i++) CHECK_EQ(peek(&weak), object);
	objc_destructInstance(object);
	EXPECT(!peek(&weak));
	objc_destroyWeak(&weak);
	object_dispose(object);
}

static id shared;
static _Atomic int is_done;

static void *read_until_done(UNUSED void *unused)
{
	while (!is_done) EXPECT(peek(&shared));
	return NULL;
}

static void a_reference_that_is_passed_on_is_never_nil(void)
{
	id current = new_object();
	objc_initWeak(&shared, current);
	pthread_t reader;
	CHECK_EQ(pthread_create(&reader, NULL, read_until_done, NULL), 0);
	for (int i = 0; i < 100000; i++) {
		id next = new_object();
		objc_storeWeak(&shared, next);
		objc_release(current);
		current = next;
	}
	is_done = 1;
	CHECK_EQ(pthread_join(reader, NULL), 0);
	objc_release(current);
	objc_destroyWeak(&shared);
}

static _Atomic long moves;

static void *move_until_done(UNUSED void *unused)
{
	for (id moved; !is_done; moves += peek(&moved) != nil) objc_moveWeak(&moved, &shared);
	return NULL;
}

static void a_move_loses_no_store(void)
{
	id object = new_object();
	is_done = 0;
	pthread_t mover;
	CHECK_EQ(pthread_create(&mover, NULL, move_until_done, NULL), 0);
	for (long stores = 1; stores <= 300; stores++) {
		objc_storeWeak(&shared, object);
		while (moves != stores) sched_yield();
	}
	is_done = 1;
	CHECK_EQ(pthread_join(mover, NULL), 0);
	objc_release(object);
}

#ifdef __aarch64__
static void a_reference_keeps_any_top_byte(void)
{
	for (unsigned long top = 0; top < 256; top++) {
		id cls = (id)((unsigned long)root_class() | top << 56), object = (id)((unsigned long)new_object() | top << 56), weak;
		objc_initWeak(&weak, cls);
		CHECK_EQ(peek(&weak), cls);
		objc_storeWeak(&weak, object);
		CHECK_EQ(peek(&weak), object);
		objc_release(object);
		CHECK_EQ(peek(&weak), nil);
	}
}
#endif

static int retains;
static id counting_retain(METHOD_ARGUMENTS) { retains++; return objc_retain_fast_np(self); }

static void a_class_may_gain_a_retain_method(void)
{
	id object = new_instance(make_class(root_class(), "Late")), weak;
	objc_initWeak(&weak, object);
	ADD_METHOD(object_getClass(object), retain, counting_retain, "@@:");
	CHECK_EQ(objc_loadWeakRetained(&weak), object);
	CHECK_EQ(retains, 1);
	CHECK_OWNERS(object, 2);
	objc_release_fast_np(object);
	objc_release_fast_np(object);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
}

static int alive;
static id weak_load_hook(id object) { return alive ? object : nil; }
static id own_retain(METHOD_ARGUMENTS) { return self; }

static void a_class_may_keep_its_own_count(void)
{
	Class cls = make_class(Nil, "SelfCounting");
	ADD_METHOD(cls, retain, own_retain, "@@:");
	ADD_METHOD(cls, release, do_nothing, "v@:");
	struct { long guard; Class isa; } memory = {0x1111, cls};
	id object = (id)&memory.isa, weak;
	objc_initWeak(&weak, object);
	_objc_weak_load = weak_load_hook;
	EXPECT(!peek(&weak));
	alive = 1;
	CHECK_EQ(peek(&weak), object);
	EXPECT(objc_delete_weak_refs(object));
	EXPECT(!peek(&weak));
	CHECK_EQ(memory.guard, 0x1111);
	objc_destroyWeak(&weak);
}

int main(void)
{
	references_clear_with_their_object();
	a_dying_object_cannot_be_reached();
	references_may_be_moved_and_abandoned();
	destructing_clears_a_reference_that_is_read_often();
	a_reference_that_is_passed_on_is_never_nil();
	a_move_loses_no_store();
#ifdef __aarch64__
	a_reference_keeps_any_top_byte();
#endif
	a_class_may_gain_a_retain_method();
	a_class_may_keep_its_own_count();
}
