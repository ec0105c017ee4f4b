/* Copying and releasing blocks. It needs no Objective-C: plain C with -fblocks will do. */
#ifndef OBJC_RS_BLOCKS_RUNTIME_H
#define OBJC_RS_BLOCKS_RUNTIME_H

#include <stdbool.h>

#include "Availability.h"

#ifdef __cplusplus
#  define BLOCKS_EXPORT extern "C"
#else
#  define BLOCKS_EXPORT extern
#endif
#ifndef BLOCK_EXPORT
#  define BLOCK_EXPORT BLOCKS_EXPORT
#endif

OBJC_RS_BEGIN_DECLS

/** Moves a stack block to the heap, retains a heap block, and returns a global one or null as is. */
void *_Block_copy(const void *block);
/** Undoes one _Block_copy. */
void _Block_release(const void *block);

/** Whether the compiler recorded the block's type encoding. */
bool _Block_has_signature(void *block);
/** The block's type encoding, whose first argument is the block itself, or null. */
const char *_Block_signature(void *block);
/** libobjc2's name for _Block_signature. */
const char *block_getType_np(const void *block) OBJC_NONPORTABLE;

OBJC_RS_END_DECLS

/* Variadic, since a block literal may contain commas. */
#ifndef Block_copy
/** _Block_copy that keeps the block's type. */
#  define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))
#endif
#ifndef Block_release
/** _Block_release for a block of any type. */
#  define Block_release(...) _Block_release((const void *)(__VA_ARGS__))
#endif

#endif
