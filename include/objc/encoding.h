/*
 * Type encodings: the strings that @encode makes and that methods, ivars and properties carry.
 * A malformed encoding stops the program with a message that quotes it.
 */
#ifndef OBJC_RS_ENCODING_H
#define OBJC_RS_ENCODING_H

#include "runtime-functions.h"

/* The flags of objc_get_type_qualifiers. */
#define _F_CONST 0x01
#define _F_IN 0x01
#define _F_OUT 0x02
#define _F_INOUT 0x03
#define _F_BYCOPY 0x04
#define _F_BYREF 0x08
#define _F_ONEWAY 0x10
#define _F_GCINVISIBLE 0x20

#if OBJC_DIALECT == OBJC_DIALECT_GCC
#  define OBJC_RS_TYPE_SIZE int
#else
#  define OBJC_RS_TYPE_SIZE size_t
#endif

OBJC_RS_BEGIN_DECLS

/** The size of the first type in `type`. */
OBJC_RS_TYPE_SIZE objc_sizeof_type(const char *type);
/** Its alignment. */
OBJC_RS_TYPE_SIZE objc_alignof_type(const char *type);
/** Its size, rounded up to its alignment. */
OBJC_RS_TYPE_SIZE objc_aligned_size(const char *type);
/** Its size, rounded up to whole pointers. */
OBJC_RS_TYPE_SIZE objc_promoted_size(const char *type);

/** The `_F_` flags of the qualifiers with which `type` starts. */
unsigned objc_get_type_qualifiers(const char *type);
/** What follows the leading qualifiers. */
const char *objc_skip_type_qualifiers(const char *type);
/** What follows the first type. */
const char *objc_skip_typespec(const char *type);
/** What follows the leading frame offset. */
const char *objc_skip_offset(const char *type);
/** What follows the first type and its frame offset: the next argument of a method. */
const char *objc_skip_argspec(const char *type);

/** A walk over the members of a struct or union of less than 512 MiB. The caller allocates it. */
struct objc_struct_layout {
    const char *original_type;
    const char *type;
    const char *prev_type;
    unsigned int record_size;
    unsigned int record_align;
};

/** Starts a walk, placed before the first member. */
void objc_layout_structure(const char *type, struct objc_struct_layout *layout);
/** Moves to the next member. NO if there is none. */
BOOL objc_layout_structure_next_member(struct objc_struct_layout *layout);
/** Describes the current member, in bytes. Any of the three results may be null. */
void objc_layout_structure_get_info(struct objc_struct_layout *layout, unsigned int *offset,
                                    unsigned int *alignment, const char **type);
/** Ends the walk, and gives the whole struct's size and alignment. Either may be null. */
void objc_layout_finish_structure(struct objc_struct_layout *layout, unsigned int *size,
                                  unsigned int *alignment);

OBJC_RS_END_DECLS

#undef OBJC_RS_TYPE_SIZE

#endif
