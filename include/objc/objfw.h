/* The functions that only ObjFW's runtime has. Its own header, <ObjFWRT/ObjFWRT.h>, works too. */
#ifndef OBJC_RS_OBJFW_H
#define OBJC_RS_OBJFW_H

#include <stdbool.h>

#include "objc-types.h"

OBJC_RS_BEGIN_DECLS

/**
 * Gives `cls` a tag and returns it, or -1 if none is free. There are seven, shared with
 * objc_registerSmallObjectClass_np.
 */
int objc_registerTaggedPointerClass(Class cls);
/** An instance of the class with this tag. nil if the tag is out of range, or `value` has over 60 bits. */
id objc_createTaggedPointer(int tag, uintptr_t value);
/** The value that objc_createTaggedPointer was given. */
uintptr_t object_getTaggedPointerValue(id object);
/** Whether the object is a tagged pointer, of this kind or any other. */
bool object_isTaggedPointer(id object);
/** Sets the number with which values are scrambled. Call it before making any tagged pointer. */
void objc_setTaggedPointerSecret(uintptr_t secret);

/** Calls every +unload method once, those of subclasses first. It frees no memory. */
void objc_deinit(void);

OBJC_RS_END_DECLS

#endif
