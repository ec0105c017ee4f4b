// In: a method's arguments. Out: its result, once `leave` has seen it. Scratch: what any call may use.
//
// Below rbp: the argument registers, rbx, the `Call`, and at rbx the vector and x87 registers.

// Runs `with_xsave` or `without` on the area at rbx. Uses rax and rdx.
.macro ON_STATE with_xsave, without
    mov eax, {saved_state}
    xor edx, edx
    cmp byte ptr [rip + {has_xsave}], 0
    je 1f
    \with_xsave [rbx]
    jmp 2f
1:  \without [rbx]
2:
.endm

    .pushsection .text.objc_traced_call,"ax",@progbits
    .p2align 4
    .globl objc_traced_call
    .hidden objc_traced_call
    .type objc_traced_call, @function
objc_traced_call:
    .cfi_startproc
    endbr64
    push rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov rbp, rsp
    .cfi_def_cfa_register rbp
.irp register, rdi, rsi, rdx, rcx, r8, r9, rax, rbx
    push \register
.endr
    .cfi_offset rbx, -80
    sub rsp, {call_size} + {state_bytes}
    and rsp, -64
    mov rbx, rsp
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    mov qword ptr [rbx + 512 + 8 * \n], 0   // `xrstor` wants the rest of the header clear
.endr
    // rdi points to the result unless rsi is a selector, the one thing that begins with a negative word.
    test sil, {tag_mask}
    jnz 3f
    cmp qword ptr [rsi], 0
    js 4f
3:  mov rdi, rsi
    mov rsi, rdx
4:
    ON_STATE xsave, fxsave
    lea rdx, [rbp + 16]
    lea rcx, [rbp - 64 - {call_size}]
    call {enter}

    // The copy is aligned as the original is, to 64 bytes.
    lea rsi, [rbp + 16]
    lea rdi, [rsp - 64]
    sub rdi, rax
    and rdi, -64
    mov ecx, esi
    and ecx, 63
    add rdi, rcx
    mov rsp, rdi
    mov rcx, rax
    rep movsb
    ON_STATE xrstor, fxrstor
    mov rdi, [rbp - 8]
    mov rsi, [rbp - 16]
    mov rdx, [rbp - 24]
    mov rcx, [rbp - 32]
    mov r8, [rbp - 40]
    mov r9, [rbp - 48]
    mov rax, [rbp - 56]
    call [rbp - 64 - {call_size} + {method}]

    mov [rbp - 56], rax
    mov [rbp - 24], rdx
    mov rsi, rax
    ON_STATE xsave, fxsave
    emms                                // the hook expects an empty x87 stack
    lea rdi, [rbp - 64 - {call_size}]
    call {leave}
    ON_STATE xrstor, fxrstor
    mov rax, [rbp - 56]
    mov rdx, [rbp - 24]
    mov rbx, [rbp - 64]
    .cfi_restore rbx
    leave
    .cfi_def_cfa rsp, 8
    .cfi_restore rbp
    ret
    .cfi_endproc
    .size objc_traced_call, . - objc_traced_call
    .popsection

.purgem ON_STATE
