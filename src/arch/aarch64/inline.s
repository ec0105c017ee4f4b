// The fast paths that `libobjc-inline` links into a program or library, for aarch64.
//
// Each finishes the common case. In any other it changes nothing and jumps to the library's function
// at its label 4, with the arguments and the return address as they were. `messengers.s` explains the
// notes on ordering.

MARK_AS_PROTECTED 0xc0000000, 3         // BTI and return address signing

.macro LOAD register, word
    adrp \register, \word
    ldr \register, [\register, :lo12:\word]
.endm

// For a link that switches on a path which reads others. It acquires from `__objc_load_inline`.
.macro ACQUIRE register, word
    adrp \register, \word
    add \register, \register, :lo12:\word
    ldar \register, [\register]
.endm

.hidden objc_inline_start
ENTRY objc_inline_start, 4, local
    adrp x16, :got:__objc_load_inline
    ldr x16, [x16, :got_lo12:__objc_load_inline]
    cbz x16, 1f
    adrp x0, .Llayout
    add x0, x0, :lo12:.Llayout
    mov x1, #{layout_length}
    adrp x2, objc_inline_links
    add x2, x2, :lo12:objc_inline_links
    adrp x3, :got:class_getName
    ldr x3, [x3, :got_lo12:class_getName]
    br x16
1:  ret
END objc_inline_start

.macro OR_LIBRARY name
4:  b __real_\name
    END __wrap_\name
.endm

// Leaves the class in x9. One test finds both a tagged pointer and a runtime that is not known.
.macro CLASS_OF_RECEIVER load=LOAD
    \load x9, .Lslow_bits
    tst x0, x9
    b.ne 4f
    cbz x0, 4f
    ldr x9, [x0]                        // dependent; released by `replace_isa`
.endm

// x0 points to a `struct objc_super`.
.macro CLASS_IN_SUPER above
    LOAD x9, .Lslow_bits
    tst x0, x9
    b.ne 4f
    ldp x10, x9, [x0]
    cbz x10, 4f
.if \above
    ldr x9, [x9, #{superclass}]         // dependent; released by `set_superclass`
.endif
    cbz x9, 4f
.endm

.macro MESSENGER name
INLINE \name
    CLASS_OF_RECEIVER
    FIRST_PROBE
    br x17
    REST_OF_PROBE
OR_LIBRARY \name
.endm

.macro SUPER_MESSENGER name, above
INLINE \name
    CLASS_IN_SUPER \above
    FIRST_PROBE
    ldr x0, [x0]
    br x17
    REST_OF_PROBE
OR_LIBRARY \name
.endm

.macro LOOKUP name, is_super
INLINE \name
.if \is_super
    CLASS_IN_SUPER 0
.else
    CLASS_OF_RECEIVER ACQUIRE
    LOAD x10, .Lshort_class
    cmp x9, x10
    b.eq 4f
.endif
    FIRST_PROBE
    mov x0, x17
    ret
    REST_OF_PROBE
OR_LIBRARY \name
.endm

MESSENGER objc_msgSend
MESSENGER objc_msgSend_fpret
MESSENGER objc_msgSend_fp2ret
MESSENGER objc_msgSend_stret

SUPER_MESSENGER objc_msgSendSuper, 0
SUPER_MESSENGER objc_msgSendSuper_stret, 0
SUPER_MESSENGER objc_msgSendSuper2, 1
SUPER_MESSENGER objc_msgSendSuper2_stret, 1

LOOKUP objc_msg_lookup, 0
LOOKUP objc_msg_lookup_stret, 0
LOOKUP objc_msg_lookup_super, 1
LOOKUP objc_msg_lookup_super_stret, 1

// `ownership::on_heap_with`, for the object in x0. Leaves the address of its count in x9. Goes to 5
// for an address outside the heap, which includes one with a tag in its top byte, with its start in x10.
.macro ON_HEAP_WITH flag_bit
    LOAD x9, .Lheap
    ldr x10, [x9, #{heap_start}]
    ldr x11, [x9, #{heap_length}]
    sub x9, x0, x10
    cmp x9, x11
    b.hs 5f
    mvn x11, x9, lsr #{slab_shift}
    add x10, x10, x11, lsl #{description_shift}
    ldr x10, [x10, #{reciprocal}]
    mul x9, x9, x10
    cmp x9, x10
    b.hs 4f
    ldr x9, [x0]                        // dependent; released by `replace_isa`
    add x9, x9, #{flags}
    ldar x9, [x9]                       // acquires what `+initialize` wrote, as `ClassRef::flags` does
    tbz x9, #\flag_bit, 4f
    sub x9, x0, #-({count})
.endm

// Returns the object, at 1. This runtime does nothing for nil, and only it gives the image a heap.
.macro RETURN_OBJECT_OR_LIBRARY name
1:  ret
5:  cbnz x0, 4f
    cbnz x10, 1b
OR_LIBRARY \name
.endm

// If a store fails the library takes over, since it may have an instruction that cannot.
INLINE objc_retain
    ON_HEAP_WITH {fast_count_bit}
    ldxr x10, [x9]
    tbnz x10, #{freed_bit}, 4f
    tbnz x10, #{overflowed_bit}, 4f
    add x10, x10, #{one_owner}
    stxr w11, x10, [x9]
    cbnz w11, 4f
RETURN_OBJECT_OR_LIBRARY objc_retain

// The library makes any release that could be the last.
INLINE objc_release
    ON_HEAP_WITH {fast_count_bit}
    ldxr x10, [x9]
    tst x10, #{further_owners}
    b.eq 4f
    sub x10, x10, #{one_owner}
    stlxr w11, x10, [x9]                // releases to the last `Count::release`
    cbnz w11, 4f
RETURN_OBJECT_OR_LIBRARY objc_release

// This and the next follow `hand_off.rs`.
INLINE objc_autoreleaseReturnValue
    ON_HEAP_WITH {fast_autorelease_bit}
    ldr x10, [x9]
    tbnz x10, #{dying_bit}, 4f
    LOAD x9, .Lthread
    cbz x9, 4f
    mrs x10, tpidr_el0
    add x9, x9, x10
    ldr x10, [x9, #{pool_len}]
    ldr x11, [x9, #{pool_limit}]
    cmp x10, x11
    b.hs 4f
    ldr x11, [x9, #{pool_objects}]
    str x0, [x11, x10, lsl #3]
    add x10, x10, #1
    str x10, [x9, #{pool_len}]
    str x30, [x9, #{returned_to}]
RETURN_OBJECT_OR_LIBRARY objc_autoreleaseReturnValue

INLINE objc_retainAutoreleasedReturnValue
    LOAD x9, .Lthread
    cbz x9, 4f
    mrs x10, tpidr_el0
    add x9, x9, x10
    ldr x10, [x9, #{returned_to}]
    sub x11, x30, x10
    cmp x11, #{furthest}
    b.hi 1f
    orr x11, x10, x11, lsl #{distance_shift}
    and x10, x10, #{verdict_mask}
    LOAD x12, .Lverdicts
    cbz x12, 4f
    ldr x10, [x12, x10]
    cmp x10, x11
    b.ne 4f
    ldr x10, [x9, #{pool_len}]
    subs x10, x10, #1
    b.lo 4f
    ldr x11, [x9, #{pool_objects}]
    ldr x12, [x11, x10, lsl #3]
    cmp x12, x0
    b.ne 4f
    str xzr, [x11, x10, lsl #3]
    str x10, [x9, #{pool_len}]
    str xzr, [x9, #{returned_to}]
    ret
1:  str xzr, [x9, #{returned_to}]
    b __wrap_objc_retain
OR_LIBRARY objc_retainAutoreleasedReturnValue
