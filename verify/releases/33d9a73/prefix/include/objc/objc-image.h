/* The record with which an image of Apple's ABI announces its metadata. */
#ifndef OBJC_RS_IMAGE_H
#define OBJC_RS_IMAGE_H

#include <stdint.h>

#include "objc-visibility.h"

OBJC_RS_BEGIN_DECLS

/** The bounds of a section. They are equal, and may be null, if the image has no such entries. */
struct objc_apple_section {
    void *start;
    void *stop;
};

/** Where one executable or shared library keeps each kind of metadata. */
struct objc_apple_image {
    uint64_t version; /**< 0 */
    struct objc_apple_section selrefs;
    struct objc_apple_section msgrefs;
    struct objc_apple_section protolist;
    struct objc_apple_section protorefs;
    struct objc_apple_section classlist;
    struct objc_apple_section catlist;
    struct objc_apple_section classrefs;
    struct objc_apple_section superrefs;
    struct objc_apple_section cfstring;
};

/** Loads an image's metadata. Ignores an image that it has seen, and one with no metadata. */
void __objc_load_apple(struct objc_apple_image *image);

OBJC_RS_END_DECLS

#endif
