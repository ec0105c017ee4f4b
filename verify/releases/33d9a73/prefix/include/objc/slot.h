/* Lookups whose result a caller can cache. */
#ifndef OBJC_RS_SLOT_H
#define OBJC_RS_SLOT_H

#include "message.h"

OBJC_RS_BEGIN_DECLS

/** A method that was looked up. The slot of a listed method can be cast to Method. */
struct objc_slot2 {
    IMP method;
};

/** The older form of a slot. The runtime owns it, and it outlives the call. */
struct objc_slot {
    Class owner;       /**< Nil */
    Class cachedFor;   /**< free for a caller's cache to use */
    const char *types; /**< the method's type encoding */
    int version;       /**< 0 if the slot must not be cached */
    IMP method;
    SEL selector;
};

/** Changes whenever a method is replaced or overridden. A cached slot is valid until then. */
#ifdef __clang__
__extension__ extern _Atomic(uint64_t) objc_method_cache_version;
#else
extern volatile uint64_t objc_method_cache_version;
#endif

/**
 * The method that instances of `cls` run for `selector`, or null; it does not forward.
 * Stores the current objc_method_cache_version through `version` unless that is null.
 */
struct objc_slot2 *objc_get_slot2(Class cls, SEL selector, uint64_t *version) OBJC_NONPORTABLE;
/**
 * Looks a message up in full, so forwarding may replace `*receiver`. Never null.
 * `*version` is set to 0 if the answer must not be cached.
 */
struct objc_slot2 *objc_slot_lookup_version(id *receiver, SEL selector,
                                            uint64_t *version) OBJC_NONPORTABLE;
/** objc_msg_lookup_super, giving a slot. */
struct objc_slot2 *objc_slot_lookup_super2(struct objc_super *target,
                                           SEL selector) OBJC_NONPORTABLE;

/** objc_get_slot2, giving the older form. */
struct objc_slot *objc_get_slot(Class cls, SEL selector) OBJC_NONPORTABLE OBJC_DEPRECATED;
/** objc_slot_lookup_version, giving the older form. `sender` is ignored. */
struct objc_slot *objc_msg_lookup_sender(id *receiver, SEL selector,
                                         id sender) OBJC_NONPORTABLE OBJC_DEPRECATED;

OBJC_RS_END_DECLS

#endif
