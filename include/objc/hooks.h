/*
 * Variables through which a Foundation or a language bridge extends the runtime. Set them before
 * starting threads, usually from +load. A hook may send messages and may throw.
 * _objc_load_callback is in <objc/runtime.h>, and __objc_msg_forward2 in <objc/message.h>.
 */
#ifndef OBJC_RS_HOOKS_H
#define OBJC_RS_HOOKS_H

#include "runtime-functions.h"

#ifndef OBJC_HOOK
#  define OBJC_HOOK extern
#endif

OBJC_RS_BEGIN_DECLS

/** Asked by objc_getClass for a name that it does not know. */
extern Class (*_objc_lookup_class)(const char *name);

/**
 * Asked first about a message that has no method. A result other than nil receives the message
 * instead. While this is set, the runtime leaves +resolveInstanceMethod: and its kin to the hook.
 */
extern id (*objc_proxy_lookup)(id receiver, SEL selector);

/** __objc_msg_forward2 for the lookups that give the older form of slot. */
extern struct objc_slot *(*__objc_msg_forward3)(id receiver, SEL selector) OBJC_DEPRECATED;

/** Called with an exception that nothing catches. The process aborts if it returns. */
extern void (*_objc_unexpected_exception)(id exception);

/**
 * Names the class that stands in for another language's exception, given the unwinder's exception
 * class, or Nil. The runtime sends it +exceptionWithForeignException:.
 */
extern Class (*_objc_class_for_boxing_foreign_exception)(int64_t exception_class);

/** Asked on a weak load of an object that counts its own references; nil means it is dying. */
extern id (*_objc_weak_load)(id object);

/** Never called: methods are found by name, so a selector's types cannot mismatch. */
extern IMP (*_objc_selector_type_mismatch2)(Class cls, SEL selector, struct objc_slot2 *found);
/** Never called, like _objc_selector_type_mismatch2. */
extern struct objc_slot *(*_objc_selector_type_mismatch)(Class cls, SEL selector,
                                                         struct objc_slot *found) OBJC_DEPRECATED;

/**
 * Observes a send. It is called with `returning` 0 before the method, and answers (IMP)0 to let the
 * method run, (IMP)1 to be called again afterwards with `returning` 1 and the word-sized result, or
 * another IMP to run instead.
 */
typedef IMP (*objc_tracing_hook)(id receiver, SEL selector, IMP method, int returning,
                                 void *result);

/**
 * Traces every message of the selector's name, or stops doing so if `hook` is NULL. The hook is called
 * when a send looks its method up. Returns 0, or EINVAL for a NULL selector.
 */
int objc_registerTracingHook(SEL selector, objc_tracing_hook hook);

OBJC_RS_END_DECLS

#endif
