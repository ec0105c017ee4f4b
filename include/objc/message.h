/*
 * Sending messages by hand.
 *
 * Cast a messenger or an IMP to the method's real type before calling it:
 *
 *     double area = ((double (*)(id, SEL))objc_msgSend)(shape, sel_registerName("area"));
 *
 * Every form here runs +initialize first, tries resolving and forwarding when the class has no
 * such method, and gives zero for a nil receiver.
 */
#ifndef OBJC_RS_MESSAGE_H
#define OBJC_RS_MESSAGE_H

#include "objc-types.h"

/** objc_msgSend exists on this CPU. */
#ifndef __GNUSTEP_MSGSEND__
#  define __GNUSTEP_MSGSEND__
#endif

OBJC_RS_BEGIN_DECLS

/** The target of a send to super: the receiver, then the first class to search. */
struct objc_super {
#if OBJC_DIALECT == OBJC_DIALECT_GCC
    __unsafe_unretained id self;
#else
    __unsafe_unretained id receiver;
#endif
#if OBJC_DIALECT == OBJC_DIALECT_GNUSTEP && !defined(__cplusplus) && !defined(__OBJC2__)
    /* In plain C, libobjc2 uses the second name and Apple the first. */
    __extension__ union {
        Class super_class;
        Class class;
    };
#else
    Class super_class;
#endif
};

#ifdef OBJC_RS_STRICT_DISPATCH
/* clang has prototypes of its own for some of these. */
#  ifdef __clang__
#    pragma clang diagnostic push
#    pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#  endif
#  define OBJC_RS_MESSENGER(result, name, parameters) void name(void)
#else
#  define OBJC_RS_MESSENGER(result, name, parameters) result name parameters
#endif

/** Sends a message. On x86_64, three kinds of result need one of the forms below. */
OBJC_RS_MESSENGER(id, objc_msgSend, (id receiver, SEL selector, ...));
/** For a struct returned in memory. On aarch64 it is the same as objc_msgSend. */
OBJC_RS_MESSENGER(void, objc_msgSend_stret, (id receiver, SEL selector, ...));
/** For a long double result. */
OBJC_RS_MESSENGER(long double, objc_msgSend_fpret, (id receiver, SEL selector, ...));
/** For a _Complex long double result. */
__extension__ OBJC_RS_MESSENGER(_Complex long double, objc_msgSend_fp2ret, (id receiver, SEL selector, ...));

/** Sends a message, searching from `target->super_class` upwards. */
OBJC_RS_MESSENGER(id, objc_msgSendSuper, (struct objc_super *target, SEL selector, ...));
/** objc_msgSendSuper for a struct returned in memory. */
OBJC_RS_MESSENGER(void, objc_msgSendSuper_stret, (struct objc_super *target, SEL selector, ...));

/** Calls `method` on `receiver` with the method's own selector, skipping the lookup. */
OBJC_RS_MESSENGER(id, method_invoke, (id receiver, Method method, ...));
/** method_invoke for a struct returned in memory. */
OBJC_RS_MESSENGER(void, method_invoke_stret, (id receiver, Method method, ...));

/** An IMP that forwards the message as though the class had no such method. */
OBJC_RS_MESSENGER(id, _objc_msgForward, (id receiver, SEL selector, ...));
/** _objc_msgForward for a struct returned in memory. */
OBJC_RS_MESSENGER(void, _objc_msgForward_stret, (id receiver, SEL selector, ...));

#undef OBJC_RS_MESSENGER
#if defined(OBJC_RS_STRICT_DISPATCH) && defined(__clang__)
#  pragma clang diagnostic pop
#endif

/** The function that answers a message; never null. Call it with the same two arguments. */
IMP objc_msg_lookup(id receiver, SEL selector) OBJC_NONPORTABLE;
/** Like objc_msg_lookup, but forwarding may replace `*receiver`. Read it after the lookup. */
IMP objc_msg_lookup2(id *receiver, SEL selector) OBJC_NONPORTABLE;
/** Like objc_msg_lookup, searching from `target->super_class` upwards. */
IMP objc_msg_lookup_super(struct objc_super *target, SEL selector) OBJC_NONPORTABLE;

/** Runs +initialize for the object's class (or the class itself) and its superclasses, once. */
void objc_send_initialize(id object) OBJC_NONPORTABLE;

/** Hook: supplies the IMP for a message that has no method, or null to pass. Never cached. */
extern IMP (*__objc_msg_forward2)(id receiver, SEL selector);
/** Hook: the older form of __objc_msg_forward2, asked after it. */
extern IMP (*__objc_msg_forward)(SEL selector);

/** Sets the functions that take unanswered messages; the second is for structs in memory. */
void objc_setForwardHandler(void *handler, void *struct_handler);

OBJC_RS_END_DECLS

#if OBJC_DIALECT == OBJC_DIALECT_APPLE
#  define OBJC_SUPER
#  include "runtime-functions.h"
#endif

#endif
