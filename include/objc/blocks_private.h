/* How compilers lay out blocks and __block variables, and the functions that their helpers call. */
#ifndef OBJC_RS_BLOCKS_PRIVATE_H
#define OBJC_RS_BLOCKS_PRIVATE_H

#include "blocks_runtime.h"

OBJC_RS_BEGIN_DECLS

/** Bits of Block_layout's `flags`. The others belong to the runtime. */
enum {
    BLOCK_IS_NOESCAPE = 1 << 23,      /**< never copied; BLOCK_IS_GLOBAL is set too */
    BLOCK_NEEDS_FREE = 1 << 24,       /**< on the heap */
    BLOCK_HAS_COPY_DISPOSE = 1 << 25, /**< the descriptor has the two helpers */
    BLOCK_HAS_CTOR = 1 << 26,         /**< the helpers run C++ code */
    BLOCK_IS_GLOBAL = 1 << 28,        /**< static and read-only */
    BLOCK_USE_STRET = 1 << 29,        /**< returns a struct in memory */
    BLOCK_HAS_SIGNATURE = 1 << 30     /**< the descriptor has a type encoding */
};

/** What blocks of one literal share. Without the helpers, `encoding` directly follows `size`. */
struct Block_descriptor {
    unsigned long reserved;
    unsigned long size; /**< of the block, with its captures */
    void (*copy_helper)(void *to, void *from);
    void (*dispose_helper)(void *block);
    const char *encoding;
};

/** A block. Its captured variables follow. */
struct Block_layout {
    void *isa;
    int flags;
    int reserved;
    void (*invoke)(void *block, ...);
    struct Block_descriptor *descriptor;
};

/** A __block variable. Its helpers, if it has any, and its value follow. */
struct Block_byref {
    void *isa;
    struct Block_byref *forwarding; /**< the live copy, on the stack or the heap */
    int flags;
    unsigned int size;
};

/** The layout from before descriptors, which old versions of libdispatch name. */
struct Block_basic {
    void *isa;
    int Block_flags;
    int Block_size;
    void (*Block_invoke)(void *block);
    void (*Block_copy)(void *to, void *from);
    void (*Block_dispose)(void *block);
};

/** The `kind` of a captured field. */
enum {
    BLOCK_FIELD_IS_OBJECT = 3,
    BLOCK_FIELD_IS_BLOCK = 7,
    BLOCK_FIELD_IS_BYREF = 8,
    BLOCK_FIELD_IS_WEAK = 16,
    BLOCK_BYREF_CALLER = 128 /**< added by a __block variable's helper: do not own the value */
};

/** Stores `value` in the field at `to` of a new heap copy, retaining or copying it by `kind`. */
void _Block_object_assign(void *to, const void *value, const int kind);
/** Undoes _Block_object_assign. */
void _Block_object_dispose(const void *value, const int kind);

/** Retains a heap block unless it is being destroyed. False if it is. */
bool _Block_tryRetain(const void *block);
/** Whether a heap block's last owner has released it. */
bool _Block_isDeallocating(const void *block);

/** The size of the block, with its captures. */
unsigned long Block_size(void *block);
/** Whether the block returns a struct in memory. */
bool _Block_use_stret(void *block);
/** Describes a block. Both dumps write to one buffer, so only one thread may use them at a time. */
const char *_Block_dump(const void *block);
/** Describes a __block variable. */
const char *_Block_byref_dump(struct Block_byref *variable);

/** The classes of stack, heap and global blocks. Each symbol's address is the class. */
extern void *_NSConcreteStackBlock[], *_NSConcreteMallocBlock[], *_NSConcreteGlobalBlock[];
/** The classes of garbage-collected blocks. No block has them. */
extern void *_NSConcreteAutoBlock[], *_NSConcreteFinalizingBlock[];
/** The class of `__block __weak` variables under garbage collection. No variable has it. */
extern void *_NSConcreteWeakBlockVariable[];

OBJC_RS_END_DECLS

#endif
