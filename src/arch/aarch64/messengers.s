// The messengers for aarch64.
//
// In: the method's own arguments, with the receiver in x0 and the selector in x1. A pointer to the
// result travels in x8, so the `_stret` forms do the same as the others.
// Out: a jump to the method with x0 to x8, q0 to q7 and the stack as they were.
// Scratch: x9 to x11, x17 and the flags. The jump goes through x17, which a `bti c` pad accepts.
//
// Ordering: each lock-free load names its writer. "Dependent" means that the next load's address
// comes from this one, which the architecture keeps in order without a barrier.

.macro REST_OR_MISS form
    REST_OF_PROBE
4:  mov x9, #(\form)
    b objc_messenger_miss
.endm

.macro MESSENGER name, form
ENTRY \name, 6
    cbz x0, 6f
    tst x0, #{tag_mask}
    b.ne 5f
    ldr x9, [x0]                        // dependent; released by `replace_isa`
1:  FIRST_PROBE
    br x17
    REST_OR_MISS \form
5:  and x10, x0, #{tag_mask}
    adrp x9, {tagged_classes}
    add x9, x9, :lo12:{tagged_classes}
    ldr x9, [x9, x10, lsl #3]           // dependent; released by `register_tagged_class`
    cbnz x9, 1b
    b 4b
6:  b objc_return_zero
END \name
.endm

// x0 points to a `struct objc_super` until the method is known.
.macro SUPER_MESSENGER name, form, above
ENTRY \name, 6
    ldp x10, x9, [x0]
    cbz x10, 6f
.if \above
    ldr x9, [x9, #{superclass}]         // dependent; released by `set_superclass`
.endif
    cbz x9, 4f
    FIRST_PROBE
    ldr x0, [x0]
    br x17
    REST_OR_MISS \form
6:  b objc_return_zero
END \name
.endm

.macro FORWARDER name, form
ENTRY \name
    cbz x0, 1f
    mov x9, #(\form)
    b objc_messenger_miss
1:  b objc_return_zero
END \name
.endm

// x1 points to a record whose second word is the selector.
.macro BY_REFERENCE name, messenger
ENTRY \name
    ldr x1, [x1, #8]
    b \messenger
END \name
.endm

// x1 is a `Method`.
.macro INVOKER name
ENTRY \name
    cbz x0, 1f
    cbz x1, 1f
    ldar x17, [x1]                      // acquires from `Method::set_imp`
    ldr x1, [x1, #{method_name}]
    br x17
1:  b objc_return_zero
END \name
.endm

MESSENGER objc_msgSend, {plain}
MESSENGER objc_msgSend_fpret, {plain}
MESSENGER objc_msgSend_fp2ret, {plain}
MESSENGER objc_msgSend_stret, {stret}

SUPER_MESSENGER objc_msgSendSuper, {plain}|{to_super}, 0
SUPER_MESSENGER objc_msgSendSuper_stret, {stret}|{to_super}, 0
SUPER_MESSENGER objc_msgSendSuper2, {plain}|{above}, 1
SUPER_MESSENGER objc_msgSendSuper2_stret, {stret}|{above}, 1

FORWARDER _objc_msgForward, {plain}|{forward}
FORWARDER _objc_msgForward_stret, {stret}|{forward}

BY_REFERENCE objc_msgSend_fixup, objc_msgSend
BY_REFERENCE objc_msgSend_fpret_fixup, objc_msgSend
BY_REFERENCE objc_msgSend_fp2ret_fixup, objc_msgSend
BY_REFERENCE objc_msgSend_stret_fixup, objc_msgSend_stret
BY_REFERENCE objc_msgSendSuper2_fixup, objc_msgSendSuper2
BY_REFERENCE objc_msgSendSuper2_stret_fixup, objc_msgSendSuper2_stret

INVOKER method_invoke
INVOKER method_invoke_stret

// Zero in every register that a result can use. x8 may hold anything, so memory is left alone.
.hidden objc_return_zero
ENTRY objc_return_zero
    mov x0, #0
    mov x1, #0
.irp n, 0, 1, 2, 3
    movi v\n\().2d, #0
.endr
    ret
END objc_return_zero

// In: a messenger's arguments, and its form in x9.
.hidden objc_messenger_miss
ENTRY objc_messenger_miss
    hint #25                            // paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, #-224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    stp x0, x1, [sp, #16]
    stp x2, x3, [sp, #32]
    stp x4, x5, [sp, #48]
    stp x6, x7, [sp, #64]
    str x8, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
    add x0, sp, #16                     // the saved receiver, with the selector after it
    mov x1, x9
    bl {miss}
    mov x17, x0
    ldp x0, x1, [sp, #16]
    ldp x2, x3, [sp, #32]
    ldp x4, x5, [sp, #48]
    ldp x6, x7, [sp, #64]
    ldr x8, [sp, #80]
    ldp q0, q1, [sp, #96]
    ldp q2, q3, [sp, #128]
    ldp q4, q5, [sp, #160]
    ldp q6, q7, [sp, #192]
    ldp x29, x30, [sp], #224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    hint #29                            // autiasp
    .cfi_negate_ra_state
objc_messenger_miss_ends:               // where a debugger waits to see which code is chosen
    br x17
END objc_messenger_miss

// Calls x1 with x0, which stays at the stack pointer for `reentry.rs` to find.
.hidden objc_call_marked, objc_call_marked_resumes
.globl objc_call_marked_resumes
ENTRY objc_call_marked
    hint #25                            // paciasp
    .cfi_negate_ra_state
    str x0, [sp, #-32]!
    .cfi_def_cfa_offset 32
    stp x29, x30, [sp, #16]
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    add x29, sp, #16
    blr x1
objc_call_marked_resumes:
    ldp x29, x30, [sp, #16]
    add sp, sp, #32
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    hint #29                            // autiasp
    .cfi_negate_ra_state
    ret
END objc_call_marked

.irp macro, ENTRY, END, FIRST_PROBE, REST_OF_PROBE, REST_OR_MISS, MESSENGER, SUPER_MESSENGER
    .purgem \macro
.endr
.irp macro, FORWARDER, BY_REFERENCE, INVOKER
    .purgem \macro
.endr
