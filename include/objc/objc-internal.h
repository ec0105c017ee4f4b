/*
 * Functions that Apple's runtime exports but does not publish. No other header includes this one,
 * since programs declare them for themselves. Every function accepts nil.
 */
#ifndef OBJC_RS_INTERNAL_H
#define OBJC_RS_INTERNAL_H

#include <stdbool.h>

#include "objc.h"

OBJC_RS_BEGIN_DECLS

struct _malloc_zone_t;

/*
 * What a root class's methods are made of. None sends the message that it implements, and those
 * that count use the runtime's count, whatever the class overrides.
 */

/** Sends +allocWithZone:. */
OBJC_RETURNS_RETAINED id _objc_rootAlloc(Class cls);
/** A zeroed instance with one owner. The zone is ignored. */
OBJC_RETURNS_RETAINED id _objc_rootAllocWithZone(Class cls, struct _malloc_zone_t *zone);
/** Returns the object. */
id _objc_rootInit(id object);
/** Destroys and frees the object, as object_dispose does. */
void _objc_rootDealloc(id object);
/** Stops the program: there is no garbage collector. */
void _objc_rootFinalize(id object);
/** Null. */
struct _malloc_zone_t *_objc_rootZone(id object);
/** The object's address. */
uintptr_t _objc_rootHash(id object);

/** Adds an owner and returns the object. */
id _objc_rootRetain(id object);
/** Adds an owner, unless the object is being deallocated. For -retainWeakReference. */
bool _objc_rootTryRetain(id object);
/** Removes an owner. After the last, the object is sent -dealloc. */
void _objc_rootRelease(id object);
/** Removes an owner. True if it was the last: the caller must then destroy the object. */
bool _objc_rootReleaseWasZero(id object);
/** Adds the object to this thread's innermost pool, and returns it. */
id _objc_rootAutorelease(id object);
/** The number of owners: 1 for a new object, 0 for one that is being deallocated. */
uintptr_t _objc_rootRetainCount(id object);
/** Whether the object's last owner has released it. */
bool _objc_rootIsDeallocating(id object);

/** The same as objc_initWeak, which here also stores nil for an object that is being deallocated. */
id objc_initWeakOrNil(id *location, id object);
/** The same as objc_storeWeak. */
id objc_storeWeakOrNil(id *location, id object);

/** Like objc_sync_enter, but returns NO at once if another thread has the lock. */
BOOL objc_sync_try_enter(id object);

/** Lists the objects in this thread's pools on standard error, oldest first. */
void _objc_autoreleasePoolPrint(void);

OBJC_RS_END_DECLS

#endif
