/* Obsolete functions, most from the traditional GNU API. <objc/runtime.h> has replacements. */
#ifndef OBJC_RS_RUNTIME_DEPRECATED_H
#define OBJC_RS_RUNTIME_DEPRECATED_H

#include "objc-types.h"

#ifndef GNUSTEP_LIBOBJC_NO_LEGACY
OBJC_RS_BEGIN_DECLS

/** malloc that stops the program when memory runs out. */
void *objc_malloc(size_t size);
/** The same as objc_malloc. */
void *objc_atomic_malloc(size_t size);
/** calloc that stops the program when memory runs out. */
void *objc_calloc(size_t count, size_t size);
/** realloc that stops the program when memory runs out. */
void *objc_realloc(void *memory, size_t size);
/** free. */
void objc_free(void *memory);

/** Finds a class by name, for compiled class messages. Use objc_getClass. */
id objc_get_class(const char *name);
/** The metaclass of objc_get_class(name). Use objc_getMetaClass. */
id objc_get_meta_class(const char *name);
/** Finds a class by name, or returns nil. Use objc_getClass. */
id objc_lookup_class(const char *name);
/** Steps through all classes, then returns Nil. `*state` starts as null. Use objc_copyClassList. */
Class objc_next_class(void **state);
/** Posing is not supported: this stops the program with a message. */
Class class_pose_as(Class impostor, Class superclass);

/** An older name for method_getNumberOfArguments. */
unsigned method_get_number_of_arguments(Method method);
/** Whether the object has a method of this name. Use class_respondsToSelector. */
BOOL __objc_responds_to(id object, SEL selector);

/** Apple's older name for class_getMethodImplementation. */
IMP class_lookupMethod(Class cls, SEL name);
/** Whether class_getInstanceMethod finds a method. Use class_respondsToSelector. */
BOOL class_respondsToMethod(Class cls, SEL name);
/** class_createInstance. The zone is ignored. */
OBJC_RETURNS_RETAINED id class_createInstanceFromZone(Class cls, size_t extra_bytes, void *zone);
/** object_copy. The zone is ignored. */
OBJC_RETURNS_RETAINED id object_copyFromZone(id object, size_t extra_bytes, void *zone);

OBJC_RS_END_DECLS
#endif

#endif
