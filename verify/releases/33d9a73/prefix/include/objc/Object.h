/* The runtime's own minimal root class. For reference counting use NSObject. */
#ifndef OBJC_RS_OBJECT_H
#define OBJC_RS_OBJECT_H

#include "objc.h"

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Object {
    Class isa;
}
/** A zeroed instance. */
+ (id)alloc;
/** `[[self alloc] init]`. */
+ (id)new;
/** The receiver. */
+ (Class)class;
/** Returns the receiver. */
- (id)init;
/** Disposes of the receiver and returns nil. */
- (id)free;
/** The receiver's class. */
- (Class)class;
/** Whether `other` is the receiver. */
- (BOOL)isEqual:(id)other;
@end
#endif

#endif
