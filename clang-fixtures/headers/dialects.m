/* What source and build systems written for each runtime expect of <objc/objc.h> alone. */
// test-arc: both
#include "check.h"
#include <objc/objc.h>

#if defined(__NEXT_RUNTIME__)
#  if defined(__GNUSTEP_RUNTIME__) || defined(__GNU_LIBOBJC__)
#    error "Apple's ABI must look like Apple's runtime"
#  endif
#  define BOOL_ENCODING "c"
OBJC_EXPORT int exported;
/* Apple has no such function, so ported code brings its own. */
static int objc_sizeof_type(void) { return 0; }
#else
/* ObjFW's configure script takes OBJC_EXPORT for Apple's runtime. */
#  if defined(OBJC_EXPORT) || !defined(__GNUSTEP_RUNTIME__)
#    error "a GNU ABI must look like libobjc2"
#  endif
#  if defined(__GNU_LIBOBJC__) == defined(__OBJC2__)
#    error "GCC's ABI, and no other, must also look like GCC's runtime"
#  endif
#  define BOOL_ENCODING "C"
#endif

#if OBJC_API_VERSION != 2
#  error "portable source would take its Objective-C 1 path"
#endif

#if OBJC_SMALL_OBJECT_SHIFT != 3 || OBJC_SMALL_OBJECT_MASK != 7
#  error "gnustep-base compares these in #if"
#endif

/* Programs define these for themselves, each with types of its own. */
extern int _NSConcreteStackBlock;
typedef int NSObject, NSInteger;
#ifdef __clang__
void objc_setProperty(id, SEL, long, id, char, char);
#endif
#ifndef __GNU_LIBOBJC__
typedef int Category, Property;
#endif

int main(void)
{
	CHECK_STR(@encode(BOOL), BOOL_ENCODING);

#if defined(__NEXT_RUNTIME__) || __has_feature(objc_arc)
	SEL selector = nil;
	EXPECT(!selector);
#else
	/* gnustep-base 1.28 does this. */
	union Key { id object; long number; };
	CHECK_EQ(((union Key)nil).number, 0);
#endif

#ifdef __GNU_LIBOBJC__
	Class found = objc_getClass("Object");
	struct objc_super target = {.self = (id)found, .super_class = found};
	Property property = class_getProperty(target.self->class_pointer, "absent");
	EXPECT(!property);
#else
	struct objc_super target = {.receiver = objc_getClass("Object"), .super_class = objc_getClass("Object")};
#endif
	CHECK_STR(class_getName(target.super_class), "Object");
#ifdef __NEXT_RUNTIME__
	return objc_sizeof_type();
#else
	return objc_sizeof_type("c") != 1;
#endif
}
