/* The macros that only Apple's dialect has. Programs get them through <objc/objc.h>. */
#include "Availability.h"

/* Build systems, ObjFW's for one, take OBJC_EXPORT as proof of Apple's runtime. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE && !defined(OBJC_RS_APPLE_MACROS_H)
#define OBJC_RS_APPLE_MACROS_H

/* ---- Settings ---- */

/** Define it as 0 to declare IMP and objc_msgSend with no parameters, so that each call needs a cast. */
#ifndef OBJC_OLD_DISPATCH_PROTOTYPES
#  define OBJC_OLD_DISPATCH_PROTOTYPES 1
#endif
#ifndef OBJC_NO_GC
#  define OBJC_NO_GC 1
#endif
#define OBJC_GETCLASSHOOK_DEFINED 1

/* ---- Keywords that some languages and compilers lack ---- */

#ifndef __has_extension
#  define __has_extension __has_feature
#endif
#if !__has_feature(objc_arc)
#  ifndef __strong
#    define __strong
#  endif
#  ifndef __autoreleasing
#    define __autoreleasing
#  endif
#endif
#if !__has_feature(nullability)
#  ifndef _Nullable
#    define _Nullable
#  endif
#  ifndef _Nonnull
#    define _Nonnull
#  endif
#  ifndef _Null_unspecified
#    define _Null_unspecified
#  endif
#endif

/* ---- Linkage ---- */

#ifndef OBJC_EXTERN
#  ifdef __cplusplus
#    define OBJC_EXTERN extern "C"
#  else
#    define OBJC_EXTERN extern
#  endif
#endif
#ifndef OBJC_VISIBLE
#  define OBJC_VISIBLE __attribute__((__visibility__("default")))
#endif
#ifndef OBJC_EXPORT
#  define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#endif
#ifndef OBJC_IMPORT
#  define OBJC_IMPORT extern
#endif
#ifndef OBJC_INLINE
#  define OBJC_INLINE __inline
#endif

/* ---- Attributes ---- */

#ifndef OBJC_UNAVAILABLE
#  if __has_attribute(unavailable)
#    define OBJC_UNAVAILABLE(message) __attribute__((__unavailable__(message)))
#  else
#    define OBJC_UNAVAILABLE(message)
#  endif
#endif
#ifndef OBJC_COLD
#  define OBJC_COLD __attribute__((__cold__))
#endif
#ifndef OBJC_NOESCAPE
#  if __has_attribute(noescape)
#    define OBJC_NOESCAPE __attribute__((__noescape__))
#  else
#    define OBJC_NOESCAPE
#  endif
#endif

/* These concern Apple's systems or Swift, and mean nothing here. */
#ifndef OBJC_AVAILABLE
#  define OBJC_AVAILABLE(...)
#endif
#ifndef OBJC_OSX_AVAILABLE_OTHERS_UNAVAILABLE
#  define OBJC_OSX_AVAILABLE_OTHERS_UNAVAILABLE(version)
#endif
#ifndef OBJC_OSX_DEPRECATED_OTHERS_UNAVAILABLE
#  define OBJC_OSX_DEPRECATED_OTHERS_UNAVAILABLE(introduced, deprecated, message)
#endif
#ifndef OBJC_ARM64_UNAVAILABLE
#  define OBJC_ARM64_UNAVAILABLE
#endif
#ifndef OBJC_GC_UNAVAILABLE
#  define OBJC_GC_UNAVAILABLE
#endif
#ifndef OBJC_ISA_AVAILABILITY
#  define OBJC_ISA_AVAILABILITY
#endif
#ifndef OBJC_SWIFT_UNAVAILABLE
#  define OBJC_SWIFT_UNAVAILABLE(message)
#endif
#ifndef OBJC_REFINED_FOR_SWIFT
#  define OBJC_REFINED_FOR_SWIFT
#endif

/* ---- Enumerations: `typedef OBJC_ENUM(long, Name) { ... };` ---- */

#ifndef OBJC_ENUM
#  if defined(__cplusplus) ? __cplusplus >= 201103L : __has_feature(objc_fixed_enum)
#    define OBJC_ENUM(type, name) enum name : type name; enum name : type
#  else
#    define OBJC_ENUM(type, name) type name; enum
#  endif
#endif
/* C++ does not let the `|` of two enumerators be stored in their enumeration. */
#ifndef OBJC_OPTIONS
#  if defined(__cplusplus) && __cplusplus >= 201103L
#    define OBJC_OPTIONS(type, name) type name; enum : type
#  else
#    define OBJC_OPTIONS OBJC_ENUM
#  endif
#endif

#endif
