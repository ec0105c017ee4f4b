// In: a method's arguments. Out: its result, once `leave` has seen it. Scratch: what any call may use.
//
// Above x29: the frame record, x0 to x8, q0 to q7, and at 224 the `Call`.

.macro ON_REGISTERS pair, single
    \pair x0, x1, [x29, #16]
    \pair x2, x3, [x29, #32]
    \pair x4, x5, [x29, #48]
    \pair x6, x7, [x29, #64]
    \single x8, [x29, #80]
    \pair q0, q1, [x29, #96]
    \pair q2, q3, [x29, #128]
    \pair q4, q5, [x29, #160]
    \pair q6, q7, [x29, #192]
.endm

    .pushsection .text.objc_traced_call,"ax",@progbits
    .p2align 4
    .globl objc_traced_call
    .hidden objc_traced_call
    .type objc_traced_call, @function
objc_traced_call:
    .cfi_startproc
    hint #25                            // paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, #-{frame}]!
    mov x29, sp
    .cfi_def_cfa x29, {frame}
    .cfi_offset x29, -{frame}
    .cfi_offset x30, 8 - {frame}
    ON_REGISTERS stp, str
    add x2, x29, #{frame}
    add x3, x29, #224
    bl {enter}

    add x9, x29, #{frame}
    sub x10, x29, x0
    and sp, x10, #-16
    cbz x0, 2f
1:  sub x0, x0, #8
    ldr x10, [x9, x0]
    str x10, [sp, x0]
    cbnz x0, 1b
2:  ON_REGISTERS ldp, ldr
    ldr x17, [x29, #224 + {method}]
    blr x17

    ON_REGISTERS stp, str
    mov x1, x0
    add x0, x29, #224
    bl {leave}
    ON_REGISTERS ldp, ldr
    mov sp, x29
    ldp x29, x30, [sp], #{frame}
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    hint #29                            // autiasp
    .cfi_negate_ra_state
    ret
    .cfi_endproc
    .size objc_traced_call, . - objc_traced_call
    .popsection

.purgem ON_REGISTERS
