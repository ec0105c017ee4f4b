/* The runtime learns that an object with a count of its own is dying by watching -dealloc, once its
 * class has had a weak reference. A program notices nothing else of that. */
// test-case: swizzled
// test-case: throws
// test-case: address-reused
// test-case: unwatched
// test-case: freed-by-caller
#include "root.h"
#include <objc/blocks_runtime.h>

static void (*in_dealloc)(id);
static int deallocations, swizzled_calls;

/* Its instances are in the test's memory, and are never announced as gone. */
@interface Own : Root { long extra_owners; } @end
@implementation Own
- (id)retain { extra_owners++; return self; }
- (void)release { if (extra_owners) extra_owners--; else [self dealloc]; }
- (void)dealloc
{
	deallocations++;
	if (in_dealloc) in_dealloc(self);
	if (alive) [super dealloc];
}
@end
@interface Observed : Own @end
@implementation Observed @end

static void *room[4];

static id place(Class cls)
{
	memset(room, 0, sizeof room);
	return memcpy(room, &cls, sizeof cls);
}

static int takes_weak_reference(id object)
{
	id weak = nil;
	objc_storeWeak(&weak, object);
	id loaded = objc_loadWeakRetained(&weak);
	objc_release(loaded);
	return loaded == object;
}

static void expect_dying(id object) { EXPECT(!takes_weak_reference(object)); }

static IMP original;

static void swizzled_dealloc(id self, SEL _cmd)
{
	CHECK_EQ(++swizzled_calls, 1);
	expect_dying(self);
	((void (*)(id, SEL))(void *)original)(self, _cmd);
}

static void check_swizzled(void)
{
	SEL dealloc = @selector(dealloc);
	Method method = class_getInstanceMethod([Own class], dealloc);
	IMP real = method_getImplementation(method);
	for (int way = 0; way < 3; way++) {
		id object = place([Own class]), receiver = object;
		EXPECT(takes_weak_reference(object));
		original = way == 0 ? class_getMethodImplementation([Own class], dealloc)
			: way == 1 ? objc_msg_lookup(object, dealloc) : objc_msg_lookup2(&receiver, dealloc);
		EXPECT(!imp_getBlock(original) && !imp_removeBlock(original));
		method_setImplementation(method, (IMP)(void *)swizzled_dealloc);
		deallocations = swizzled_calls = 0;
		[object release];
		EXPECT(deallocations == 1 && swizzled_calls == 1);
		method_setImplementation(method, real);
	}
}

static void throw_it(id object) { @throw object; }

static void check_throws(void)
{
	id object = place([Own class]);
	EXPECT(takes_weak_reference(object));
	in_dealloc = throw_it;
	@try { [object release]; } @catch (id thrown) { CHECK_EQ(thrown, object); }
	CHECK_EQ(deallocations, 1);
	EXPECT(takes_weak_reference(place([Own class])));
}

static id successor;
static int way_of_reuse;

static void reuse_address(id object)
{
	object_setClass(object, [Observed class]);
	expect_dying(object);
	object_setClass(object, [Own class]);
	expect_dying(object);

	if (way_of_reuse < 3) memset(room, 0, sizeof room);
	if (way_of_reuse == 2) room[0] = room;
	if (way_of_reuse) object_setClass(object, [Own class]);
	else objc_constructInstance([Own class], room);
	CHECK_EQ(objc_storeWeak(&successor, object), object);
}

static void check_address_reused(void)
{
	in_dealloc = reuse_address;
	for (way_of_reuse = 0; way_of_reuse < 4; way_of_reuse++) {
		id object = place([Own class]), earlier = nil;
		objc_storeWeak(&earlier, object);
		[object release];
		CHECK_EQ(objc_loadWeakRetained(&earlier), nil);
		CHECK_EQ(objc_loadWeakRetained(&successor), object);
	}
}

static void check_unwatched(void)
{
	id object = [Own new];
	SEL dealloc = @selector(dealloc);
	CHECK_EQ(objc_msg_lookup(object, dealloc), method_getImplementation(class_getInstanceMethod([Own class], dealloc)));
	[object release];
	CHECK_EQ(live, 0);
}

static void check_freed_by_caller(void)
{
	for (int i = 0; i < 3; i++) {
		id object = place([Own class]), weak = nil;
		CHECK_EQ(object_getRetainCount_np(object), 1);
		if (i) CHECK_EQ(objc_storeWeak(&weak, object), object);
		EXPECT(objc_release_fast_no_destroy_np(object));
		CHECK_EQ(objc_loadWeakRetained(&weak), nil);
		in_dealloc = expect_dying;
		if (i != 1) [object dealloc];
	}
	CHECK_EQ(deallocations, 2);
}

int main(int count UNUSED, char **arguments)
{
	if (!strcmp(arguments[1], "swizzled")) check_swizzled();
	else if (!strcmp(arguments[1], "throws")) check_throws();
	else if (!strcmp(arguments[1], "address-reused")) check_address_reused();
	else if (!strcmp(arguments[1], "unwatched")) check_unwatched();
	else check_freed_by_caller();
	return 0;
}
