/* Leans on what a program fixes when it is built: the layout of the runtime's classes, its variables,
 * and the headers' macros and inline code. It may use only what the oldest recorded release has. */
#include "check.h"
#include <Block.h>
#include <objc/Object.h>
#include <objc/hooks.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/objc-sync.h>
#include <objc/runtime.h>

/* With NSObject, the program is compiled under ARC. */
#ifdef WITH_NSOBJECT
#include <objc/NSObject.h>
#define Base NSObject
#define POOL @autoreleasepool
#else
#define Base Object
#define POOL

@interface Object (Counted) @end
@implementation Object (Counted)
- (void)_ARCCompliantRetainRelease {}
@end
#endif

typedef struct { long a, b, c, d; } Big;
static int loaded, initialized, deallocated;

@protocol Sized
- (long)size;
@end

@interface Shape : Base <Sized> { @public long size; }
- (Big)corners;
@end

@implementation Shape
+ (void)initialize { initialized++; }
- (id)init
{
	self = [super init];
	size = 3;
	return self;
}
- (long)size { return size; }
- (Big)corners { return (Big){1, 2, 3, size}; }
#ifdef WITH_NSOBJECT
- (void)dealloc { deallocated++; }
#endif
@end

@interface Square : Shape @end
@implementation Square
+ (void)load { loaded++; }
- (long)size { return [super size] + 1; }
@end

@interface Base (Additions)
- (long)added;
@end
@implementation Base (Additions)
- (long)added { return 5; }
@end

@interface Shape (Unimplemented)
- (long)missing;
@end

static long seven(id self UNUSED, SEL _cmd UNUSED) { return 7; }
static IMP forward(id receiver UNUSED, SEL selector UNUSED) { return (IMP)(void *)seven; }
static Class any_class(const char *name UNUSED) { return [Square class]; }

static void messages(Shape *shape)
{
	CHECK_EQ([shape size], 4);
	CHECK_EQ([shape corners].d, 3);
	CHECK_EQ([shape added], 5);
	CHECK_EQ([(Shape *)nil size], 0);
	CHECK_EQ(((long (*)(id, SEL))(void *)objc_msgSend)(shape, @selector(size)), 4);
}

static void reflection(Shape *shape)
{
	EXPECT(class_getSuperclass([Shape class]) == [Base class]);
	EXPECT(class_conformsToProtocol([Shape class], @protocol(Sized)));
	CHECK_STR(object_getClassName(shape), "Square");
	CHECK_STR(sel_getName(@selector(size)), "size");
	CHECK_EQ(ivar_getOffset(class_getInstanceVariable([Square class], "size")), sizeof(Class));
	CHECK_EQ(shape->size, 3);
}

static void hooks(Shape *shape)
{
	__objc_msg_forward2 = forward;
	CHECK_EQ([shape missing], 7);
	_objc_lookup_class = any_class;
	EXPECT((Class)objc_getClass("Absent") == [Square class]);
	_objc_lookup_class = NULL;
}

static void exceptions(Shape *shape)
{
	volatile int steps = 0;
	@try {
		CHECK_EQ(objc_sync_enter(shape), OBJC_SYNC_SUCCESS);
		@throw shape;
	} @catch (Shape *caught) {
		steps += caught == shape;
	} @finally {
		steps += objc_sync_exit(shape) == OBJC_SYNC_SUCCESS;
	}
	CHECK_EQ(steps, 2);
}

static void blocks(void)
{
#ifdef __BLOCKS__
	__block long total = 1;
	void (^add)(long) = ^(long amount) { total += amount; };
#ifdef WITH_NSOBJECT
	add(2);
#else
	void (^copy)(long) = Block_copy(add);
	EXPECT(copy != add);
	copy(2);
	Block_release(copy);
#endif
	CHECK_EQ(total, 3);
	EXPECT(strstr(object_getClassName((id)^{}), "GlobalBlock"));
#endif
}

#ifndef WITH_NSOBJECT
/* Compilers want a method of this name to call its superclass's, and Object has none. */
static void dealloc(id self, SEL _cmd UNUSED)
{
	deallocated++;
	object_dispose(self);
}
#endif

static void lifetime(void)
{
#ifdef WITH_NSOBJECT
	__weak Shape *weak;
	@autoreleasepool {
		__autoreleasing Shape *shape = [Square new];
		weak = shape;
		EXPECT(weak == shape);
	}
	EXPECT(!weak);
#else
	EXPECT(class_addMethod([Shape class], sel_registerName("dealloc"), (IMP)(void *)dealloc, "v@:"));
	id weak, shape = [Square new];
	void *pool = objc_autoreleasePoolPush();
	objc_initWeak(&weak, objc_autorelease(shape));
	EXPECT(objc_loadWeak(&weak) == shape);
	objc_autoreleasePoolPop(pool);
	EXPECT(!objc_loadWeakRetained(&weak));
	objc_destroyWeak(&weak);
#endif
	CHECK_EQ(deallocated, 1);
}

int main(void)
{
	CHECK_EQ(loaded, 1);
	lifetime();
	CHECK_EQ(initialized, 2);
	POOL {
		Shape *shape = [Square new];
		messages(shape);
		reflection(shape);
		hooks(shape);
		exceptions(shape);
		blocks();
	}
	return 0;
}
