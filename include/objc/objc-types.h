/* The language's basic types and constants. Programs get them through <objc/objc.h>. */
#ifndef OBJC_RS_TYPES_H
#define OBJC_RS_TYPES_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "Availability.h"

#if OBJC_DIALECT == OBJC_DIALECT_APPLE
#  include <stdarg.h>
#  include <stdbool.h>
#  include <stdlib.h>

/** A memory zone. Functions that take one ignore it. */
typedef struct _malloc_zone_t *objc_zone_t;
/** An object's address, hidden from ARC. */
typedef const void *objc_objectptr_t;
#else
#  ifndef __GNUSTEP_RUNTIME__
/** libobjc2's hooks, slots and `_np` functions are present. */
#    define __GNUSTEP_RUNTIME__ 1
#  endif
/* GNUstep's compatibility headers define the basic types again unless they see these. */
#  define __objc_INCLUDE_GNU
#  define __objc_api_INCLUDE_GNU
#endif
#if OBJC_DIALECT == OBJC_DIALECT_GCC
/** The version of GCC's API that is present. */
#  define __GNU_LIBOBJC__ 20110608
#endif

/** A class or metaclass. Its layout is private. */
typedef struct objc_class *Class;

/** The start of an object. Prefer object_getClass: a tagged pointer has no memory to read. */
__extension__ struct objc_object {
#if OBJC_DIALECT == OBJC_DIALECT_GCC
    union {
        Class class_pointer;
        Class isa;
    };
#else
    Class isa;
#endif
};

/** Any object. */
typedef struct objc_object *id;

/** A method's name, sometimes with its types. Compare selectors with sel_isEqual. */
#ifdef __clang__
typedef struct objc_selector *SEL;
#else
typedef const struct objc_selector *SEL;
#endif

/** A method's code. Cast it to the method's real type before calling it. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE && defined(OBJC_OLD_DISPATCH_PROTOTYPES) && !OBJC_OLD_DISPATCH_PROTOTYPES
#  define OBJC_RS_STRICT_DISPATCH
typedef void (*IMP)(void);
#else
typedef id (*IMP)(id, SEL, ...);
#endif

/** YES or NO, in one byte. */
#if OBJC_DIALECT == OBJC_DIALECT_APPLE || defined(STRICT_APPLE_COMPATIBILITY)
typedef signed char BOOL;
#  define OBJC_BOOL_IS_CHAR 1
#else
typedef unsigned char BOOL;
#endif
#if OBJC_DIALECT == OBJC_DIALECT_APPLE
#  define OBJC_BOOL_IS_BOOL 0
#endif
#define OBJC_BOOL_DEFINED

/* The built-in forms make @YES and @NO valid literals. */
#if __has_feature(objc_bool) && defined(__OBJC__)
#  ifndef YES
#    define YES __objc_yes
#  endif
#  ifndef NO
#    define NO __objc_no
#  endif
#else
#  ifndef YES
#    define YES ((BOOL)1)
#  endif
#  ifndef NO
#    define NO ((BOOL)0)
#  endif
#endif

/*
 * Source with roots in GCC's runtime needs a typed nil: gnustep-base 1.28 casts it to a union.
 * Source for Apple's, for ARC and for C++ assigns nil to pointers of any type.
 */
#if OBJC_DIALECT == OBJC_DIALECT_GCC ||                                                            \
    (OBJC_DIALECT == OBJC_DIALECT_GNUSTEP && defined(__OBJC__) && !defined(__cplusplus) &&         \
     !__has_feature(objc_arc))
#  define OBJC_RS_NULL(type) ((type)0)
#elif defined(__cplusplus) && __cplusplus >= 201103L
#  define OBJC_RS_NULL(type) nullptr
#else
#  define OBJC_RS_NULL(type) NULL
#endif
#ifndef nil
#  define nil OBJC_RS_NULL(id)
#endif
#ifndef Nil
#  define Nil OBJC_RS_NULL(Class)
#endif

/** A protocol. It is an object, of the class Protocol. */
#ifdef __OBJC__
@class Protocol;
#elif OBJC_DIALECT == OBJC_DIALECT_GNUSTEP
typedef struct objc_protocol Protocol;
#else
typedef struct objc_object Protocol;
#endif

/** A method of a class. */
typedef struct objc_method *Method;
/** An instance variable. */
typedef struct objc_ivar *Ivar;
/** A declared property. */
typedef struct objc_property *objc_property_t;
struct objc_category;

/* libobjc2 leaves these common words free for a program's own classes. */
#if OBJC_DIALECT == OBJC_DIALECT_GCC
typedef struct objc_category *Category;
typedef struct objc_property *Property;
#endif

#ifdef __NEXT_RUNTIME__
#  include "objc-apple-image.h"
#endif

#endif
