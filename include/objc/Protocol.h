/* The class of `@protocol(...)` objects. Inspect them with the protocol_ functions. */
#ifndef OBJC_RS_PROTOCOL_H
#define OBJC_RS_PROTOCOL_H

#include "Object.h"

#ifdef __OBJC__
@interface Protocol : Object
@end
#endif

#endif
