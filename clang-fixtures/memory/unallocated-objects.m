/* The runtime touches nothing around an object that it did not allocate, on any path. Such an object
 * gets real messages, or a count in a side table if its class has none of its own. The same classes
 * have instances from the runtime too. */
#include "root.h"
#include <Block.h>
#include <sys/mman.h>

static int deallocations;

__attribute__((objc_root_class))
@interface Bare { Class isa; @public id held; } @property(retain) id held; @end
@implementation Bare
@synthesize held;
- (void)dealloc { deallocations++; objc_destructInstance(self); }
@end

@interface OnFastCalls : Bare @end
@implementation OnFastCalls
- (void)_ARCCompliantRetainRelease {}
- (id)retain { return objc_retain_fast_np(self); }
- (void)release { objc_release_fast_np(self); }
- (id)autorelease { return objc_autorelease(self); }
@end

@interface OnArcCalls : Bare @end
@implementation OnArcCalls
- (void)_ARCCompliantRetainRelease {}
- (id)retain { return objc_retain(self); }
- (void)release { objc_release(self); }
- (id)autorelease { return objc_autorelease(self); }
@end

/* Like Debian's NSObject, it has the marker and yet counts for itself. */
@interface SelfCounting : Bare { long extra_owners; } @end
@implementation SelfCounting
- (void)_ARCCompliantRetainRelease {}
- (id)retain { extra_owners++; return self; }
- (void)release { if (extra_owners) extra_owners--; else [self dealloc]; }
- (size_t)retainCount { return extra_owners + 1; }
@end

static void use_every_path(id object)
{
	static char key;
	Bare *holder = class_createInstance(objc_getClass("Bare"), 0);
	id strong = nil, weak = nil;
	deallocations = 0;
	POOL {
		objc_storeStrong(&strong, objc_retainAutorelease(object));
		CHECK_EQ(objc_storeWeak(&weak, object), object);
		CHECK_EQ(objc_loadWeak(&weak), object);
		[holder setHeld:object];
		CHECK_EQ([holder held], object);
		objc_setAssociatedObject(holder, &key, object, OBJC_ASSOCIATION_RETAIN);
		CHECK_EQ(objc_getAssociatedObject(holder, &key), object);
		@try { @throw object; } @catch (id caught) { CHECK_EQ(caught, object); }
#ifdef __BLOCKS__
		Block_release(Block_copy(^{ return object; }));
#endif
		object_dispose(object_copy(object, 0));
		objc_storeStrong(&strong, nil);
		[holder setHeld:nil];
		objc_release(object);
	}
	CHECK_EQ(deallocations, 0);
	object_dispose(holder);
	CHECK_EQ(deallocations, 1);
	CHECK_EQ(objc_loadWeakRetained(&weak), nil);
}

static void check_class(const char *name, char *after_a_guard_page)
{
	enum { GAP = 32, ROOM = 64, FILL = 0x5a };
	Class cls = objc_getClass(name);
	use_every_path(objc_constructInstance(cls, memset(after_a_guard_page, 0, ROOM)));
	id allocated = class_createInstance(cls, 0);
	use_every_path(allocated);
	object_dispose(allocated);

	/* Inside an object of the runtime's, at every alignment, and given its class unannounced. */
	id outer = class_createInstance(objc_getClass("Bare"), 4 * GAP + ROOM);
	for (int offset = GAP; offset < 4 * GAP; offset += sizeof(id)) {
		char *bytes = memset(object_getIndexedIvars(outer), FILL, offset);
		memcpy(memset(bytes + offset, 0, ROOM), &cls, sizeof cls);
		use_every_path((id)(bytes + offset));
		for (int i = 0; i < offset; i++) CHECK_EQ(bytes[i], FILL);
	}
	CHECK_EQ(object_getRetainCount_np(outer), 1);
	object_dispose(outer);
}

__attribute__((objc_root_class))
@interface Freeing { Class isa; } @end
@implementation Freeing
- (void)dealloc { deallocations++; free(self); }
@end

/* The runtime does not hear of `free`, and the next object may get the same address. */
static void check_unannounced_free(void)
{
	Class cls = objc_getClass("Freeing");
	deallocations = 0;
	for (int i = 1; i <= 20; i++) {
		id object = memcpy(malloc(sizeof cls), &cls, sizeof cls), weak;
		CHECK_EQ(objc_initWeak(&weak, object), object);
		objc_release(objc_retain(object));
		objc_release(object);
		CHECK_EQ(deallocations, i);
		CHECK_EQ(objc_loadWeakRetained(&weak), nil);
	}
}

int main(void)
{
	long page = sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK_EQ(mprotect(pages + page, page, PROT_READ | PROT_WRITE), 0);
	check_class("Bare", pages + page);
	check_class("OnFastCalls", pages + page);
	check_class("OnArcCalls", pages + page);
	check_class("SelfCounting", pages + page);
	check_unannounced_free();
	return 0;
}
