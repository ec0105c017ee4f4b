/* The thread API of GCC's runtime, on POSIX threads. Any thread may use the runtime without it. */
#ifndef OBJC_RS_THR_H
#define OBJC_RS_THR_H

#include "runtime-functions.h"

#define OBJC_THREAD_LOW_PRIORITY 0
#define OBJC_THREAD_BACKGROUND_PRIORITY 1
#define OBJC_THREAD_INTERACTIVE_PRIORITY 2

OBJC_RS_BEGIN_DECLS

/** Identifies a thread. */
typedef void *objc_thread_t;

/** Starts a detached thread that sends one message. Returns the thread, or null on failure. */
objc_thread_t objc_thread_detach(SEL selector, id receiver, id argument);
/** Ends the calling thread. Joining it gives the address of the variable below. */
int objc_thread_exit(void);
extern int __objc_thread_exit_status;
/** Returns 0: threads need no setting up. */
int __objc_init_thread_system(void);
/** The calling thread. */
objc_thread_t objc_thread_id(void);
/** Lets other threads run. */
void objc_thread_yield(void);
/** Sets the calling thread's priority to the nearest that its policy has. Returns 0, or -1. */
int objc_thread_set_priority(int priority);
/** The calling thread's priority. */
int objc_thread_get_priority(void);
/** Sets the calling thread's one pointer of private data. Returns 0, or -1. */
int objc_thread_set_data(void *data);
/** That pointer; null at first. */
void *objc_thread_get_data(void);
/** Announces a thread that objc_thread_detach did not start. The callback below is then skipped. */
void objc_thread_add(void);
/** Ends what objc_thread_add began. The runtime keeps no list of threads, so nothing changes. */
void objc_thread_remove(void);

/** Called once, in the first thread that objc_thread_detach starts, before its message. */
typedef void (*objc_thread_callback)(void);
/** Sets that callback and returns the previous one. */
objc_thread_callback objc_set_thread_callback(objc_thread_callback callback);

/** A recursive mutex. The functions below return -1 for a null one. */
struct objc_mutex {
    volatile objc_thread_t owner; /**< null while unlocked */
    volatile int depth;           /**< how many times the owner has locked it */
    void *backend;
};
typedef struct objc_mutex *objc_mutex_t;

/** A new, unlocked mutex. */
objc_mutex_t objc_mutex_allocate(void);
/** Waits for the mutex and frees it. Returns the depth of that last lock. */
int objc_mutex_deallocate(objc_mutex_t mutex);
/** Locks the mutex and returns the new depth. */
int objc_mutex_lock(objc_mutex_t mutex);
/** Like objc_mutex_lock, but returns -1 instead of waiting. */
int objc_mutex_trylock(objc_mutex_t mutex);
/** Undoes one lock and returns the depth that remains; -1 if this thread is not the owner. */
int objc_mutex_unlock(objc_mutex_t mutex);

/** A condition variable. The functions below that give an int return 0, or -1 on misuse. */
struct objc_condition {
    void *backend;
};
typedef struct objc_condition *objc_condition_t;

/** A new condition variable. */
objc_condition_t objc_condition_allocate(void);
/** Wakes all waiters and frees the condition variable. */
int objc_condition_deallocate(objc_condition_t condition);
/** Unlocks `mutex`, which this thread must have locked exactly once, waits, and locks it again. */
int objc_condition_wait(objc_condition_t condition, objc_mutex_t mutex);
/** Wakes one waiter. */
int objc_condition_signal(objc_condition_t condition);
/** Wakes all waiters. */
int objc_condition_broadcast(objc_condition_t condition);

OBJC_RS_END_DECLS

#endif
