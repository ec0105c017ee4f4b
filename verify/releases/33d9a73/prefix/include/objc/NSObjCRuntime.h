/* The integer types of Apple's runtime. A Foundation brings its own: include one or the other. */
#ifndef OBJC_RS_NSOBJCRUNTIME_H
#define OBJC_RS_NSOBJCRUNTIME_H

#include "objc.h"

typedef long NSInteger;
typedef unsigned long NSUInteger;

#define NSIntegerMax LONG_MAX
#define NSIntegerMin LONG_MIN
#define NSUIntegerMax ULONG_MAX
#define NSINTEGER_DEFINED 1

#ifndef NS_DESIGNATED_INITIALIZER
#  if defined(__clang__) && __has_attribute(objc_designated_initializer)
#    define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#  else
#    define NS_DESIGNATED_INITIALIZER
#  endif
#endif

#endif
