/* A root class that compiles under every compiler and ABI, with or without ARC.
 * A second file of the same test defines ROOT_INTERFACE_ONLY first. */
#ifndef TEST_ROOT_H
#define TEST_ROOT_H

#ifdef ON_FOUNDATION
#import <Foundation/NSObject.h>
#undef RELEASE
#endif

#include "check.h"
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <stdint.h>

#ifdef __has_feature
#if __has_feature(objc_arc)
#define UNDER_ARC 1
#endif
#endif

/* KEPT variables own their object until RELEASE, in either mode. */
#ifdef UNDER_ARC
#define KEPT __attribute__((objc_precise_lifetime))
#define RELEASE(variable) ((variable) = nil)
#define AUTORELEASED(object) (object)
#define SUPER_DEALLOC ((void)0)
#define ADDRESS(object) ((__bridge void *)(object))
#else
#define KEPT
#define RELEASE(variable) (objc_release((id)(variable)), (variable) = NULL)
#define AUTORELEASED(object) objc_autorelease(object)
#define SUPER_DEALLOC [super dealloc]
#define ADDRESS(object) ((void *)(object))
#endif

/* Under GCC's ABI, @autoreleasepool needs a Foundation. */
#ifdef __OBJC2__
#define POOL @autoreleasepool
#else
#define POOL for (void *pool_ = objc_autoreleasePoolPush(), *once_ = &pool_; once_; \
	objc_autoreleasePoolPop(pool_), once_ = NULL)
#endif

#define NOINLINE __attribute__((noinline))

/* `alive` is ALIVE until -[Root dealloc]. */
enum { ALIVE = 0x600dc0de };

#ifdef ON_FOUNDATION
#include "../foundation/support/root-on-foundation.h"
#else
/* The runtime keeps the reference count. */
__attribute__((objc_root_class))
@interface Root { Class isa; @public volatile long alive; }
+ (Class)class;
+ (id)alloc;
+ (id)new;
- (id)init;
- (void)dealloc;
#ifndef UNDER_ARC
- (id)retain;
- (void)release;
- (id)autorelease;
#endif
@end

#ifndef ROOT_INTERFACE_ONLY
/* Instances of Root and its subclasses that have not been deallocated. */
static volatile long live;

@implementation Root
+ (Class)class { return self; }
+ (id)alloc
{
	Root *object = class_createInstance(self, 0);
	object->alive = ALIVE;
	__atomic_add_fetch(&live, 1, __ATOMIC_SEQ_CST);
	return object;
}
+ (id)new { return [[self alloc] init]; }
- (id)init { return self; }
- (void)dealloc
{
	CHECK_EQ(alive, ALIVE);
	alive = 0;
	__atomic_sub_fetch(&live, 1, __ATOMIC_SEQ_CST);
	object_dispose(self);
}
- (void)_ARCCompliantRetainRelease {}
#ifndef UNDER_ARC
- (id)retain { return objc_retain_fast_np(self); }
- (void)release { objc_release_fast_np(self); }
- (id)autorelease { return objc_autorelease(self); }
#endif
@end
#endif
#endif

#endif
