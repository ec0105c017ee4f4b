/* The integer types of Apple's runtime. With GNUstep's Foundation, this imports its header instead. */
#ifndef OBJC_RS_NSOBJCRUNTIME_H
#define OBJC_RS_NSOBJCRUNTIME_H

#include "objc.h"

/*
 * That Foundation is in use if one of its headers has been read, or if gnustep-config's flags are
 * given. Its headers merely being installed proves nothing.
 */
#if defined(__OBJC__) && defined(__NSObjCRuntime_h_GNUSTEP_BASE_INCLUDE)
#  define OBJC_RS_WITH_FOUNDATION
#elif defined(__OBJC__) && (defined(GNUSTEP) || defined(GNUSTEP_BASE_LIBRARY)) && defined(__has_include)
#  if __has_include(<Foundation/NSObjCRuntime.h>)
#    define OBJC_RS_WITH_FOUNDATION
#  endif
#endif

#ifdef OBJC_RS_WITH_FOUNDATION
#  include <Foundation/NSObjCRuntime.h>
#else
typedef long NSInteger;
typedef unsigned long NSUInteger;

#  define NSIntegerMax LONG_MAX
#  define NSIntegerMin LONG_MIN
#  define NSUIntegerMax ULONG_MAX
#  define NSINTEGER_DEFINED 1
#endif

#ifndef NS_DESIGNATED_INITIALIZER
#  if defined(__clang__) && __has_attribute(objc_designated_initializer)
#    define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#  else
#    define NS_DESIGNATED_INITIALIZER
#  endif
#endif

#endif
