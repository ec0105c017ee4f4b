/* Attributes for declarations, and the feature tests that older compilers lack. */
#ifndef OBJC_RS_AVAILABILITY_H
#define OBJC_RS_AVAILABILITY_H

#include "objc-config.h"
#include "objc-visibility.h"

#ifndef __has_feature
#  define __has_feature(feature) 0
#endif
#ifndef __has_attribute
#  define __has_attribute(attribute) 0
#endif

#if !defined(__unsafe_unretained) && !__has_feature(objc_arc)
#  define __unsafe_unretained
#endif

/** Marks what Apple's runtime lacks. Define STRICT_MACOS_X to make each use an error. */
#ifdef STRICT_MACOS_X
#  define OBJC_NONPORTABLE __attribute__((__error__("Apple's runtime has no such function")))
#else
#  define OBJC_NONPORTABLE
#endif

/** Marks the legacy slot interface. Define __DEPRECATE_DIRECT_ACCESS to be warned of each use. */
#if defined(__DEPRECATE_DIRECT_ACCESS) && !defined(__OBJC_LEGACY_GNU_MODE__)
#  define OBJC_DEPRECATED __attribute__((__deprecated__))
#else
#  define OBJC_DEPRECATED
#endif

#define OBJC_GNUSTEP_RUNTIME_UNSUPPORTED(feature)

/** Tells ARC that the caller owns the result. */
#ifndef OBJC_RETURNS_RETAINED
#  if defined(__OBJC__) && __has_attribute(ns_returns_retained)
#    define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#  else
#    define OBJC_RETURNS_RETAINED
#  endif
#endif

/** Marks an @interface that has no superclass on purpose. */
#ifndef OBJC_ROOT_CLASS
#  if defined(__clang__) && __has_attribute(objc_root_class)
#    define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#  else
#    define OBJC_ROOT_CLASS
#  endif
#endif

/** Forbids a declaration's use in ARC code. */
#ifndef OBJC_ARC_UNAVAILABLE
#  if __has_feature(objc_arc)
#    define OBJC_ARC_UNAVAILABLE __attribute__((__unavailable__("ARC manages this itself")))
#  else
#    define OBJC_ARC_UNAVAILABLE
#  endif
#endif

#ifndef OBJC_NORETURN
#  define OBJC_NORETURN __attribute__((__noreturn__))
#endif

/** Marks a function that looks at who called it. */
#ifndef OBJC_NOT_TAIL_CALLED
#  if __has_attribute(not_tail_called)
#    define OBJC_NOT_TAIL_CALLED __attribute__((__not_tail_called__))
#  else
#    define OBJC_NOT_TAIL_CALLED
#  endif
#endif

/** The interface is that of Objective-C 2, with functions in place of public structures. */
#ifndef OBJC_API_VERSION
#  define OBJC_API_VERSION 2
#endif

#include "apple-macros.h"

#endif
