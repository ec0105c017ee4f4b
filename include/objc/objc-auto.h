/*
 * For source that still supports garbage collection. There is no collector, so, as on today's
 * Apple systems, requests to it do nothing and its barriers are plain memory operations.
 */
#ifndef OBJC_RS_AUTO_H
#define OBJC_RS_AUTO_H

#include <string.h>

#include "runtime-functions.h"

/* Options of objc_collect and objc_clear_stack. */
enum {
    OBJC_RATIO_COLLECTION = 0,
    OBJC_GENERATIONAL_COLLECTION = 1,
    OBJC_FULL_COLLECTION = 2,
    OBJC_EXHAUSTIVE_COLLECTION = 3,
    OBJC_COLLECT_IF_NEEDED = 8,
    OBJC_WAIT_UNTIL_DONE = 16,
    OBJC_CLEAR_RESIDENT_STACK = 1
};

#define OBJC_RS_INLINE static __inline__ __attribute__((__unused__))

OBJC_RS_INLINE BOOL objc_collectingEnabled(void) { return NO; }
OBJC_RS_INLINE BOOL objc_collecting_enabled(void) { return NO; }
OBJC_RS_INLINE void objc_collect(unsigned long options) { (void)options; }
OBJC_RS_INLINE void objc_clear_stack(unsigned long options) { (void)options; }
OBJC_RS_INLINE void objc_startCollectorThread(void) {}
OBJC_RS_INLINE void objc_start_collector_thread(void) {}
OBJC_RS_INLINE void objc_setCollectionThreshold(size_t threshold) { (void)threshold; }
OBJC_RS_INLINE void objc_set_collection_threshold(size_t threshold) { (void)threshold; }
OBJC_RS_INLINE void objc_setCollectionRatio(size_t ratio) { (void)ratio; }
OBJC_RS_INLINE void objc_set_collection_ratio(size_t ratio) { (void)ratio; }
OBJC_RS_INLINE struct _malloc_zone_t *objc_collectableZone(void) { return NULL; }
OBJC_RS_INLINE void objc_registerThreadWithCollector(void) {}
OBJC_RS_INLINE void objc_unregisterThreadWithCollector(void) {}
OBJC_RS_INLINE void objc_assertRegisteredThreadWithCollector(void) {}

OBJC_RS_INLINE void *objc_memmove_collectable(void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}

OBJC_RS_INLINE BOOL objc_is_finalized(void *object) { (void)object; return NO; }
OBJC_RS_INLINE void objc_finalizeOnMainThread(Class cls) { (void)cls; }

#if !__has_feature(objc_arc)
OBJC_RS_INLINE id objc_allocate_object(Class cls, int extra) { return class_createInstance(cls, (size_t)extra); }
OBJC_RS_INLINE id objc_read_weak(id *location) { return *location; }
OBJC_RS_INLINE id objc_assign_global(id value, id *location) { return *location = value; }
#  define objc_assign_threadlocal objc_assign_global
#  define objc_assign_weak objc_assign_global
#  define objc_assign_strongCast objc_assign_global
OBJC_RS_INLINE id objc_assign_ivar(id value, id object, ptrdiff_t offset)
{
    return objc_assign_global(value, (id *)(void *)((char *)object + offset));
}

/** Stores `value` if `*location` holds `expected`, with a full barrier. YES if it did. */
OBJC_RS_INLINE BOOL objc_atomicCompareAndSwapPtr(id expected, id value, volatile id *location)
{
    return __sync_bool_compare_and_swap((void *volatile *)location, (void *)expected,
                                        (void *)value);
}
#  define objc_atomicCompareAndSwapPtrBarrier objc_atomicCompareAndSwapPtr
#  define objc_atomicCompareAndSwapGlobal objc_atomicCompareAndSwapPtr
#  define objc_atomicCompareAndSwapGlobalBarrier objc_atomicCompareAndSwapPtr
#  define objc_atomicCompareAndSwapInstanceVariable objc_atomicCompareAndSwapPtr
#  define objc_atomicCompareAndSwapInstanceVariableBarrier objc_atomicCompareAndSwapPtr
#endif

#undef OBJC_RS_INLINE

#endif
