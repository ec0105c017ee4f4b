/*
 * The classes of libobjc-nsobject, for programs without a Foundation: NSObject, NSAutoreleasePool
 * and minimal strings. With GNUstep's Foundation, this imports its NSObject instead.
 */
#ifndef OBJC_RS_NSOBJECT_H
#define OBJC_RS_NSOBJECT_H

#include "NSObjCRuntime.h"
#include "objc.h"

#if defined(OBJC_RS_WITH_FOUNDATION)
#  include <Foundation/NSObject.h>
#elif defined(__OBJC__)

#  ifdef __clang__
#    define OBJC_RS_INSTANCE instancetype
#  else
#    define OBJC_RS_INSTANCE id
#  endif

/** Zones are accepted and ignored. */
typedef struct _NSZone NSZone;

@class NSString, NSMethodSignature, NSInvocation;

/** What every object can do. Class objects can too. */
@protocol NSObject

/** By default, whether `other` is the receiver. */
- (BOOL)isEqual:(id)other;
/** The same for objects that are equal. By default, the address. */
@property(readonly) NSUInteger hash;

@property(readonly) Class superclass;
- (Class)class;
- (OBJC_RS_INSTANCE)self;

/** Sends a message that takes objects and returns an object or nothing. */
- (id)performSelector:(SEL)selector;
- (id)performSelector:(SEL)selector withObject:(id)argument;
- (id)performSelector:(SEL)selector withObject:(id)first withObject:(id)second;

- (BOOL)isProxy;
/** Whether the receiver's -class is `cls` or inherits from it. */
- (BOOL)isKindOfClass:(Class)cls;
/** Whether the receiver's -class is `cls`. */
- (BOOL)isMemberOfClass:(Class)cls;
/** Whether that class or a superclass adopts the protocol. */
- (BOOL)conformsToProtocol:(Protocol *)protocol;
/** Whether the receiver has such a method, or resolves one. Forwarding does not count. */
- (BOOL)respondsToSelector:(SEL)selector;

- (OBJC_RS_INSTANCE)retain OBJC_ARC_UNAVAILABLE;
- (oneway void)release OBJC_ARC_UNAVAILABLE;
- (OBJC_RS_INSTANCE)autorelease OBJC_ARC_UNAVAILABLE;
/** The number of owners; NSUIntegerMax for a class or a string literal. */
- (NSUInteger)retainCount OBJC_ARC_UNAVAILABLE;
/** Null. */
- (NSZone *)zone OBJC_ARC_UNAVAILABLE;

/** By default, an autoreleased string such as `<Dog: 0x5581a0>`. */
@property(readonly, copy) NSString *description;

@optional
/** By default, the description. */
@property(readonly, copy) NSString *debugDescription;

@end

/** What NSObject's -copy calls. */
@protocol NSCopying
- (id)copyWithZone:(NSZone *)zone;
@end

/** What NSObject's -mutableCopy calls. */
@protocol NSMutableCopying
- (id)mutableCopyWithZone:(NSZone *)zone;
@end

/** The root class. Protocols inherit from it too, and so do blocks, through NSBlock. */
OBJC_ROOT_CLASS
@interface NSObject <NSObject> {
    Class isa;
}

+ (void)load;
+ (void)initialize;

/** Sends +allocWithZone:. */
+ (OBJC_RS_INSTANCE)alloc;
/** A zeroed instance with one owner. */
+ (OBJC_RS_INSTANCE)allocWithZone:(NSZone *)zone;
/** `[[self alloc] init]`. */
+ (OBJC_RS_INSTANCE)new;
- (OBJC_RS_INSTANCE)init;
/** Destroys the ivars, clears weak references and associations, and frees the receiver. */
- (void)dealloc;
/** Never sent: there is no garbage collector. */
- (void)finalize;

/** Asked when a weak variable is given the receiver. After NO, the variable holds nil. */
- (BOOL)allowsWeakReference OBJC_ARC_UNAVAILABLE;
/** Asked when a weak variable is read. An override retains the receiver if it answers YES. */
- (BOOL)retainWeakReference OBJC_ARC_UNAVAILABLE;

- (id)copy;
- (id)mutableCopy;
/** A class is its own copy. */
+ (id)copyWithZone:(NSZone *)zone OBJC_ARC_UNAVAILABLE;
+ (id)mutableCopyWithZone:(NSZone *)zone OBJC_ARC_UNAVAILABLE;

+ (Class)class;
+ (Class)superclass;
/** Whether the receiver is `cls` or inherits from it. */
+ (BOOL)isSubclassOfClass:(Class)cls;
+ (BOOL)conformsToProtocol:(Protocol *)protocol;
+ (BOOL)instancesRespondToSelector:(SEL)selector;
/** What the message would call. Cast it to the method's real type. */
- (IMP)methodForSelector:(SEL)selector;
+ (IMP)instanceMethodForSelector:(SEL)selector;

+ (NSUInteger)hash;
/** The class's name. */
+ (NSString *)description;
+ (NSString *)debugDescription;

/** The first chance for a message with no method: add one and return YES. By default, NO. */
+ (BOOL)resolveInstanceMethod:(SEL)selector;
+ (BOOL)resolveClassMethod:(SEL)selector;
/** The second: return another receiver. By default, nil. */
- (id)forwardingTargetForSelector:(SEL)selector;
/** The last. By default it names the class and the selector, and aborts. */
- (void)doesNotRecognizeSelector:(SEL)selector;

/** Only a forwarding hook sends this. By default it sends -doesNotRecognizeSelector:. */
- (void)forwardInvocation:(NSInvocation *)invocation;
/** There is no NSMethodSignature without a Foundation, so by default these abort. */
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector;
+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)selector;

@end

/** `@autoreleasepool` as an object: -init pushes a pool. It cannot be retained. */
OBJC_ARC_UNAVAILABLE
@interface NSAutoreleasePool : NSObject {
@private
    void *_token;
}
/** Adds the object to this thread's innermost pool. */
+ (void)addObject:(id)object;
- (void)addObject:(id)object;
/** Releases the contents, those of inner pools, and the receiver. -release does the same. */
- (void)drain;
@end

/** Immutable text. Strings are equal when their UTF-8 is. A subclass overrides -UTF8String. */
@interface NSString : NSObject <NSCopying>
/** An autoreleased NSString that holds a copy of `text`. */
+ (NSString *)stringWithUTF8String:(const char *)text;
/** The text, ended by a zero. It lasts as long as the string. */
- (const char *)UTF8String;
/** The number of UTF-16 units. */
- (NSUInteger)length;
- (BOOL)isEqualToString:(NSString *)other;
@end

/** The class of `@"..."`. gcc itself must be given -fconstant-string-class=NSConstantString. */
@interface NSConstantString : NSString {
@private
    const char *_bytes;
    unsigned int _length;
}
@end

#  undef OBJC_RS_INSTANCE

#endif

#endif
