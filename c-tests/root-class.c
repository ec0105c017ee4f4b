/* A root class made of the _objc_root functions, whose methods the runtime must send. */
// test-case: lifetime
// test-case: finalize
// test-exit: abort
// test-stderr: there is no garbage collector
#include "support/objects.h"
#include <objc/objc-internal.h>

static int allocations, retains, releases, autoreleases;

static id alloc_with_zone(METHOD_ARGUMENTS, struct _malloc_zone_t *zone)
{
	allocations++;
	return _objc_rootAllocWithZone((Class)self, zone);
}

static id retain(METHOD_ARGUMENTS) { retains++; return _objc_rootRetain(self); }
static void release(METHOD_ARGUMENTS) { releases++; _objc_rootRelease(self); }
static id autorelease(METHOD_ARGUMENTS) { autoreleases++; return _objc_rootAutorelease(self); }

static void dealloc(METHOD_ARGUMENTS)
{
	id weak;
	EXPECT(_objc_rootIsDeallocating(self) && !_objc_rootTryRetain(self));
	EXPECT(!objc_initWeakOrNil(&weak, self) && !objc_storeWeakOrNil(&weak, self) && !objc_loadWeakRetained(&weak));
	objc_destroyWeak(&weak);
	deallocated++;
	_objc_rootDealloc(self);
}

static void counts_without_messages(Class cls)
{
	id object = _objc_rootAlloc(cls);
	CHECK_EQ(allocations, 1);
	EXPECT(_objc_rootInit(object) == object && !_objc_rootZone(object));
	CHECK_EQ(_objc_rootHash(object), object);

	EXPECT(_objc_rootRetain(object) == object && _objc_rootTryRetain(object));
	CHECK_EQ(_objc_rootRetainCount(object), 3);
	void *pool = objc_autoreleasePoolPush();
	EXPECT(_objc_rootAutorelease(object) == object);
	CHECK_EQ(objc_arc_autorelease_count_for_object_np(object), 1);
	EXPECT(!_objc_rootReleaseWasZero(object) && !_objc_rootIsDeallocating(object));
	_objc_rootRelease(object);
	CHECK_EQ(retains + releases + autoreleases + deallocated, 0);
	objc_autoreleasePoolPop(pool);
	EXPECT(releases == 1 && deallocated == 1);

	object = _objc_rootAlloc(cls);
	EXPECT(_objc_rootReleaseWasZero(object) && deallocated == 1);
	SEND(void, object, dealloc);
}

static void gets_each_message_once(Class cls)
{
	releases = deallocated = 0;
	id object = _objc_rootAlloc(cls), weak;
	EXPECT(objc_initWeakOrNil(&weak, object) == object && objc_storeWeakOrNil(&weak, object) == object);
	void *pool = objc_autoreleasePoolPush();
	objc_autorelease(objc_retain(object));
	SEND(id, object, autorelease);
	objc_autoreleasePoolPop(pool);
	EXPECT(retains == 1 && autoreleases == 2 && releases == 2 && deallocated == 1);
	EXPECT(!objc_loadWeakRetained(&weak));
	objc_destroyWeak(&weak);
}

static void accepts_nil(void)
{
	EXPECT(!_objc_rootAlloc(Nil) && !_objc_rootAllocWithZone(Nil, NULL));
	EXPECT(!_objc_rootRetain(nil) && !_objc_rootAutorelease(nil) && !_objc_rootRetainCount(nil));
	EXPECT(!_objc_rootReleaseWasZero(nil) && !_objc_rootIsDeallocating(nil));
	_objc_rootRelease(nil);
	_objc_rootDealloc(nil);
}

int main(UNUSED int count, char **arguments)
{
	Class cls = make_class(Nil, "Base");
	EXPECT(class_addMethod(metaclass_of(cls), SELECTOR(allocWithZone:), AS_IMP(alloc_with_zone), "@@:^v"));
	ADD_METHOD(cls, retain, retain, "@@:");
	ADD_METHOD(cls, release, release, "v@:");
	ADD_METHOD(cls, autorelease, autorelease, "@@:");
	ADD_METHOD(cls, dealloc, dealloc, "v@:");
	if (!strcmp(arguments[1], "finalize")) _objc_rootFinalize(_objc_rootAlloc(cls));
	counts_without_messages(cls);
	gets_each_message_once(cls);
	accepts_nil();
	return 0;
}
