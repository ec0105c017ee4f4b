//! Passes a message to GCC's `-forward::`, in the forms that gcc's builtins have on x86_64.
//!
//! `__builtin_apply_args` saves the address of the stack arguments, then rax, rdx, rcx, rsi, rdi, xmm0
//! to xmm7, r8 and r9. `__builtin_apply` leaves rax and rdx at 0, and xmm0 and xmm1 at 64. Like gcc's
//! `__builtin_return`, this returns nothing on the x87 stack.

use crate::dispatch::{ReturnKind, forward};
use crate::model::Imp;
use std::arch::global_asm;

// In: a method's arguments. Out: its result. Any register that a call may change is scratch.
global_asm!(
    r#"
.hidden {send}
.macro FORWARD_WITH_FRAME name, in_memory
    .pushsection .text.\name,"ax",@progbits
    .p2align 4
    .globl \name
    .hidden \name
    .type \name, @function
\name:
    .cfi_startproc
    endbr64
    sub rsp, 200
    .cfi_def_cfa_offset 208
    mov [rsp + 8], rax
    lea rax, [rsp + 208]
    mov [rsp], rax
    mov [rsp + 16], rdx
    mov [rsp + 24], rcx
    mov [rsp + 32], rsi
    mov [rsp + 40], rdi
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    movaps [rsp + 48 + 16 * \n], xmm\n
.endr
    mov [rsp + 176], r8
    mov [rsp + 184], r9
.if \in_memory
    mov rdi, rsi
    mov rsi, rdx
.endif
    mov rdx, rsp
    call {send}
.if \in_memory
    mov rax, [rsp + 40]
.endif
    add rsp, 200
    .cfi_def_cfa_offset 8
.if !\in_memory
    test rax, rax
    jz objc_return_zero
    movups xmm0, [rax + 64]
    movups xmm1, [rax + 80]
    mov rdx, [rax + 8]
    mov rax, [rax]
.endif
    ret
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

FORWARD_WITH_FRAME objc_forward_with_frame, 0
FORWARD_WITH_FRAME objc_forward_with_frame_stret, 1
.purgem FORWARD_WITH_FRAME
"#,
    send = sym forward::send_frame,
);

unsafe extern "C" {
    fn objc_forward_with_frame();
    fn objc_forward_with_frame_stret();
}

pub fn forwarder(result: ReturnKind) -> Imp {
    Imp::of(match result {
        ReturnKind::Memory => objc_forward_with_frame_stret as _,
        ReturnKind::Registers | ReturnKind::X87 | ReturnKind::X87Pair => objc_forward_with_frame as _,
    })
}
