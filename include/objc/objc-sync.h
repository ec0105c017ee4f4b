/* The recursive per-object lock behind @synchronized. */
#ifndef OBJC_RS_SYNC_H
#define OBJC_RS_SYNC_H

#include "runtime-functions.h"

OBJC_RS_BEGIN_DECLS

enum {
    OBJC_SYNC_SUCCESS = 0,
    OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1,
    OBJC_SYNC_TIMED_OUT = -2,      /**< never returned */
    OBJC_SYNC_NOT_INITIALIZED = -3 /**< never returned */
};

/** Takes the object's lock, waiting if need be; nothing for nil. Returns OBJC_SYNC_SUCCESS. */
int objc_sync_enter(id object);
/** Undoes one objc_sync_enter. OBJC_SYNC_NOT_OWNING_THREAD_ERROR if this thread has made none. */
int objc_sync_exit(id object);

OBJC_RS_END_DECLS

#endif
