/*
 * The class of `@protocol(...)` objects. Inspect them with the protocol_ functions.
 * Once a root class named NSObject has been loaded, that is its superclass.
 */
#ifndef OBJC_RS_PROTOCOL_H
#define OBJC_RS_PROTOCOL_H

#include "Object.h"

#ifdef __OBJC__
#  if defined(OBJC_RS_NSOBJECT_H)
@interface Protocol : NSObject
#  elif defined(__NSObject_h_GNUSTEP_BASE_INCLUDE)
/* Code for libobjc2 may take a protocol for an Object. */
@interface Protocol : Object <NSObject>
#  else
@interface Protocol : Object
#  endif
@end
#endif

#endif
