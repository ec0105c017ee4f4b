/*
 * Reference counting, autorelease pools and weak references: what ARC calls, for code that manages
 * objects by hand. Every function accepts nil and tagged pointers. objc_storeWeak and objc_loadWeak
 * are in <objc/runtime.h>.
 *
 * The runtime keeps the count for a class that has no -retain, -release or -autorelease, or whose
 * own versions come with the marker method -_ARCCompliantRetainRelease. Other classes get messages.
 */
#ifndef OBJC_RS_ARC_H
#define OBJC_RS_ARC_H

#include "runtime-functions.h"

OBJC_RS_BEGIN_DECLS

/** Adds an owner and returns the object. */
id objc_retain(id object);
/** Removes an owner. After the last, the object is sent -dealloc. */
void objc_release(id object);
/** Releases the object when this thread's innermost pool is popped. Returns the object. */
id objc_autorelease(id object);
/** objc_retain, then objc_autorelease. */
id objc_retainAutorelease(id object);
/** Moves a stack block to the heap, or retains a heap block. */
id objc_retainBlock(id block);
/** Retains `object`, stores it, and releases what `*location` held. Returns the object. */
id objc_storeStrong(id *location, id object);

/** Autoreleases a function's result, unless the caller takes it over at once. */
id objc_autoreleaseReturnValue(id object);
/** objc_retain, then objc_autoreleaseReturnValue. */
id objc_retainAutoreleaseReturnValue(id object);
/** Takes over a result from objc_autoreleaseReturnValue, or else retains it. */
id objc_retainAutoreleasedReturnValue(id object);
/** Takes over such a result and releases it, or else does nothing. */
id objc_unsafeClaimAutoreleasedReturnValue(id object);

/** Opens a pool on this thread, and returns its token. */
void *objc_autoreleasePoolPush(void);
/** Releases all that was autoreleased since the token's push, in inner pools too. */
void objc_autoreleasePoolPop(void *token);
/** The number of releases that wait in this thread's pools. */
unsigned long objc_arc_autorelease_count_np(void);
/** The number of those that are for `object`. */
unsigned long objc_arc_autorelease_count_for_object_np(id object);

/** objc_storeWeak for uninitialised memory. */
id objc_initWeak(id *location, id object);
/** Reads a weak reference and retains the object; nil once it has begun to die. */
id objc_loadWeakRetained(id *location);
/** Makes the uninitialised `*to` a weak reference to the same object as `*from`. */
void objc_copyWeak(id *to, id *from);
/** Like objc_copyWeak, and leaves `*from` nil. */
void objc_moveWeak(id *to, id *from);
/** Ends a weak reference. Call it before the location's memory goes away. */
void objc_destroyWeak(id *location);
/** Clears the weak references to a dying object, for a root class that frees objects itself. */
BOOL objc_delete_weak_refs(id object);

/*
 * For a root class's own -retain, -release and -retainCount. These use the runtime's count whatever
 * the class overrides. For an object that the runtime did not allocate, that count is in a side table.
 */

/** Adds an owner and returns the object. */
id objc_retain_fast_np(id object) OBJC_NONPORTABLE;
/** Removes an owner. After the last, the object is sent -dealloc. */
void objc_release_fast_np(id object) OBJC_NONPORTABLE;
/** Removes an owner. YES if it was the last: the caller must then destroy the object. */
BOOL objc_release_fast_no_destroy_np(id object) OBJC_NONPORTABLE;
/** The number of owners: 1 for a new object, 0 for one that is being deallocated. */
size_t object_getRetainCount_np(id object) OBJC_NONPORTABLE;

OBJC_RS_END_DECLS

#endif
