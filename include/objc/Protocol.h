/*
 * The class of `@protocol(...)` objects. Inspect them with the protocol_ functions.
 * Once a root class named NSObject has been loaded, that is its superclass.
 */
#ifndef OBJC_RS_PROTOCOL_H
#define OBJC_RS_PROTOCOL_H

#include "Object.h"

#ifdef __OBJC__
#  if defined(OBJC_RS_NSOBJECT_H) && !defined(OBJC_RS_WITH_FOUNDATION)
@interface Protocol : NSObject
#  else
@interface Protocol : Object
#  endif
@end
#endif

#endif
