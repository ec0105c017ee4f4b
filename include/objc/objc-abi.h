/*
 * Entry points that compilers call, for language bridges and code generators.
 *
 * No other header includes this one, since programs often declare these functions themselves, each
 * with slightly different types.
 */
#ifndef OBJC_RS_ABI_H
#define OBJC_RS_ABI_H

#include "objc-image.h"
#include "runtime-functions.h"

OBJC_RS_BEGIN_DECLS

/* ---- Allocation ---- */

/** `[cls alloc]`, without the message where the root class has +_TrivialAllocInit. */
OBJC_RETURNS_RETAINED id objc_alloc(Class cls);
/** `[cls allocWithZone:NULL]`, likewise. */
OBJC_RETURNS_RETAINED id objc_allocWithZone(Class cls);
/** `[[cls alloc] init]`, likewise. */
OBJC_RETURNS_RETAINED id objc_alloc_init(Class cls);

/* ---- Synthesised accessors. `offset` is the ivar's, and 0 means the object's class. ---- */

/** Reads an object property. An atomic read retains and autoreleases the value. */
id objc_getProperty(id object, SEL selector, ptrdiff_t offset, BOOL atomic);
/** Writes an object property. `copy` is 0 to retain, 1 to copy and 2 for a mutable copy. */
void objc_setProperty(id object, SEL selector, ptrdiff_t offset, id value, BOOL atomic, BOOL copy);
/** objc_setProperty: atomic, retaining. */
void objc_setProperty_atomic(id object, SEL selector, id value, ptrdiff_t offset);
/** objc_setProperty: atomic, copying. */
void objc_setProperty_atomic_copy(id object, SEL selector, id value, ptrdiff_t offset);
/** objc_setProperty: not atomic, retaining. */
void objc_setProperty_nonatomic(id object, SEL selector, id value, ptrdiff_t offset);
/** objc_setProperty: not atomic, copying. */
void objc_setProperty_nonatomic_copy(id object, SEL selector, id value, ptrdiff_t offset);

/** Copies a struct out of the ivar at `from`. `strong` is ignored, here and below. */
void objc_getPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong);
/** Copies a struct into the ivar at `to`. */
void objc_setPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong);
/** Copies a struct where either side may be the ivar. */
void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong);
/** libobjc2's name for objc_copyStruct. */
void objc_copyPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL strong);

/** Runs `copy` under the lock of the C++ ivar at `from`. */
void objc_getCppObjectAtomic(void *to, const void *from, void (*copy)(void *, const void *));
/** Runs `copy` under the lock of the C++ ivar at `to`. */
void objc_setCppObjectAtomic(void *to, const void *from, void (*copy)(void *, const void *));
/** Runs `copy` under the locks of both sides. */
void objc_copyCppObjectAtomic(void *to, const void *from, void (*copy)(void *, const void *));

/* ---- Sends ---- */

/** Like objc_msgSendSuper, but `target` names the current class: the search starts above it. */
id objc_msgSendSuper2(struct objc_super *target, SEL selector, ...);
/** objc_msgSendSuper2 for a struct returned in memory. */
void objc_msgSendSuper2_stret(struct objc_super *target, SEL selector, ...);
/** objc_msg_lookup for a method that returns a struct in memory. */
IMP objc_msg_lookup_stret(id receiver, SEL selector);
/** objc_msg_lookup_super for a method that returns a struct in memory. */
IMP objc_msg_lookup_super_stret(struct objc_super *target, SEL selector);
/** objc_slot_lookup_super2, giving the older form of slot. */
struct objc_slot *objc_slot_lookup_super(struct objc_super *target, SEL selector);

/* ---- What the queries of these names are bound to in Apple's dialect ---- */

int __apple_objc_getClassList(Class *buffer, int capacity);
Method __apple_class_getInstanceMethod(Class cls, SEL name);
Method __apple_class_getClassMethod(Class cls, SEL name);
BOOL __apple_class_respondsToSelector(Class cls, SEL name);
IMP __apple_class_getMethodImplementation(Class cls, SEL name);
IMP __apple_class_getMethodImplementation_stret(Class cls, SEL name);
BOOL __apple_class_conformsToProtocol(Class cls, Protocol *protocol);
BOOL __apple_class_addProtocol(Class cls, Protocol *protocol);

/* An Objective-C compiler declares the rest itself. */
#ifndef __OBJC__

/* ---- Loading ---- */

struct objc_init;
struct objc_module;
/** Loads an image of the gnustep-2 ABI. */
void __objc_load(struct objc_init *image);
/** Loads one source file of the gcc, gnustep-1 or objfw ABI. */
void __objc_exec_class(struct objc_module *module);
/** Resolves a class reference of Apple's ABI, running its class stub if it has one. */
Class objc_loadClassref(Class *reference);

/** The classes Object and Protocol. */
extern struct objc_class _OBJC_CLASS_Object, _OBJC_CLASS_Protocol;
/** Markers that code of the gcc and gnustep-1 ABIs imports when it uses these classes. */
extern const char __objc_class_name_Object[], __objc_class_name_Protocol[],
    __objc_class_name_NXConstantString[];

/* ---- Personality routines, which only the unwinder calls ---- */

struct _Unwind_Context;
struct _Unwind_Exception;
typedef int objc_personality_routine(int version, int actions, uint64_t exception_class,
                                     struct _Unwind_Exception *exception,
                                     struct _Unwind_Context *context);
/** For the gcc and objfw ABIs. */
objc_personality_routine __gnu_objc_personality_v0;
/** For Objective-C under the gnustep ABIs. */
objc_personality_routine __gnustep_objc_personality_v0;
/** For Objective-C++ under the gnustep ABIs. */
objc_personality_routine __gnustep_objcxx_personality_v0;
/** For Apple's ABI. */
objc_personality_routine __objc_personality_v0;

#endif

OBJC_RS_END_DECLS

#endif
