//! Passes a message to GCC's `-forward::`, in the forms that gcc's builtins have on aarch64.
//!
//! `__builtin_apply_args` saves the address of the stack arguments, then x8, x0 to x7, and q0 to q7.
//! `__builtin_apply` leaves x0, x1, and q0 to q3.

use crate::dispatch::{ReturnKind, forward};
use crate::model::Imp;
use std::arch::global_asm;

// In: a method's arguments. Out: its result. Any register that a call may change is scratch.
global_asm!(
    r#"
    .pushsection .text.objc_forward_with_frame,"ax",@progbits
    .p2align 4
    .globl objc_forward_with_frame
    .hidden objc_forward_with_frame, {send}
    .type objc_forward_with_frame, @function
objc_forward_with_frame:
    .cfi_startproc
    hint #34                            // bti c
    hint #25                            // paciasp
    .cfi_negate_ra_state
    stp x29, x30, [sp, #-224]!
    .cfi_def_cfa_offset 224
    .cfi_offset x29, -224
    .cfi_offset x30, -216
    mov x29, sp
    add x9, sp, #224
    stp x9, x8, [sp, #16]
    stp x0, x1, [sp, #32]
    stp x2, x3, [sp, #48]
    stp x4, x5, [sp, #64]
    stp x6, x7, [sp, #80]
    stp q0, q1, [sp, #96]
    stp q2, q3, [sp, #128]
    stp q4, q5, [sp, #160]
    stp q6, q7, [sp, #192]
    add x2, sp, #16
    bl {send}
    cbz x0, 1f
    ldp q0, q1, [x0, #16]
    ldp q2, q3, [x0, #48]
    ldp x0, x1, [x0]
    b 2f
1:  bl objc_return_zero
2:  ldp x29, x30, [sp], #224
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    hint #29                            // autiasp
    .cfi_negate_ra_state
    ret
    .cfi_endproc
    .size objc_forward_with_frame, . - objc_forward_with_frame
    .popsection
"#,
    send = sym forward::send_frame,
);

unsafe extern "C" {
    fn objc_forward_with_frame();
}

/// A pointer to the result has a register of its own, so one routine suits every result.
pub fn forwarder(_result: ReturnKind) -> Imp {
    Imp::of(objc_forward_with_frame as _)
}
