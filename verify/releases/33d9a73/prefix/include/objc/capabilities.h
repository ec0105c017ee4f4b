/*
 * Optional features. That a macro is defined says only that the headers know the feature;
 * objc_test_capability says whether the running library has it.
 */
#ifndef OBJC_RS_CAPABILITIES_H
#define OBJC_RS_CAPABILITIES_H

#include "Availability.h"

#define OBJC_CAP_EXCEPTIONS 0                        /**< @throw and @catch */
#define OBJC_CAP_SYNCRONIZE 1                        /**< @synchronized; libobjc2's spelling */
#define OBJC_CAP_PROPERTIES 2                        /**< synthesised accessors */
#define OBJC_CAP_PROPERTY_INTROSPECTION 3            /**< the property_ functions */
#define OBJC_CAP_OPTIONAL_PROTOCOLS 4                /**< @optional in protocols */
#define OBJC_CAP_NONFRAGILE_IVARS 5                  /**< ivar offsets set at load time */
#define OBJC_CAP_TYPE_DEPENDENT_DISPATCH 6           /**< absent: dispatch is by name */
#define OBJC_CAP_LOW_MEMORY 7                        /**< absent: a build option of libobjc2 */
#define OBJC_DEVELOPER_MODE 8                        /**< objc_setDeveloperMode_np */
#define OBJC_UNIFIED_EXCEPTION_MODEL 9               /**< C++ and Objective-C catch each other's */
#define OBJC_CAP_REGISTERED_COMPATIBILITY_ALIASES 10 /**< class_registerAlias_np */
#define OBJC_CAP_ARC 11                              /**< <objc/objc-arc.h> */
#define OBJC_CAP_GARBAGE_COLLECTION 12               /**< absent */
#define OBJC_CAP_ASSOCIATED_REFERENCES 13            /**< objc_setAssociatedObject */
#define OBJC_CAP_SMALL_OBJECTS 14                    /**< tagged pointers */
#define OBJC_CAP_PROTOTYPES 15                       /**< object_clone_np, per-object methods */
#define OBJC_ARC_AUTORELEASE_DEBUG 16                /**< objc_arc_autorelease_count_np */
#define OBJC_CAP_TRACING 17                          /**< objc_registerTracingHook */

OBJC_RS_BEGIN_DECLS

/** 1 if the library has this feature, otherwise 0. */
int objc_test_capability(int capability) OBJC_NONPORTABLE;

OBJC_RS_END_DECLS

/** At file scope: exits before main if a feature is absent. Needs <stdio.h> and <stdlib.h>. */
#define OBJC_REQUIRE_CAPABILITY(capability)                                                        \
    __attribute__((__constructor__)) static void objc_require_##capability(void)                   \
    {                                                                                              \
        if (objc_test_capability(capability))                                                      \
            return;                                                                                \
        fputs("the Objective-C runtime lacks " #capability "\n", stderr);                          \
        exit(1);                                                                                   \
    }

#endif
