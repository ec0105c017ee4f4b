/*
 * The class of `@protocol(...)` objects. Inspect them with the protocol_ functions.
 * libobjc-nsobject moves it under NSObject.
 */
#ifndef OBJC_RS_PROTOCOL_H
#define OBJC_RS_PROTOCOL_H

#include "Object.h"

#ifdef __OBJC__
@interface Protocol : Object
@end
#endif

#endif
