// The messengers for x86_64.
//
// In: the method's own arguments. The receiver and selector are in rdi and rsi, or in rsi and rdx
// when rdi points to the result. Out: a jump to the method with every argument register, al and
// the stack as they were. Scratch: r10, r11 and the flags.
//
// Ordering: x86 keeps loads in order, so each load below pairs with the release store named.

.macro REST_OR_MISS form
    REST_OF_PROBE
4:  mov r11d, \form
    jmp objc_messenger_miss
.endm

.macro MESSENGER name, receiver, tag_byte, selector, form, on_nil
ENTRY \name, 6
    test \tag_byte, {tag_mask}
    jnz 5f
    test \receiver, \receiver
    jz 6f
    mov r10, [\receiver]
1:  FIRST_PROBE \selector
    jmp [r10 + {imp}]
    REST_OR_MISS \form
5:  mov r10, \receiver
    and r10d, {tag_mask}
    lea r11, [rip + {tagged_classes}]
    mov r10, [r11 + r10 * 8]            // pairs with `register_tagged_class`
    test r10, r10
    jnz 1b
    jmp 4b
6:  jmp \on_nil
END \name
.endm

// `argument` points to a `struct objc_super` until the method is known.
.macro SUPER_MESSENGER name, argument, selector, form, above, on_nil
ENTRY \name, 6
    cmp qword ptr [\argument], 0
    je 6f
    mov r10, [\argument + 8]
.if \above
    mov r10, [r10 + {superclass}]
.endif
    test r10, r10
    jz 4f
    FIRST_PROBE \selector
    mov \argument, [\argument]
    jmp [r10 + {imp}]
    REST_OR_MISS \form
6:  jmp \on_nil
END \name
.endm

// For code that is called both with and without a pointer to the result. rsi is then the receiver
// or the selector, and only a selector begins with a negative word: see `selector.rs`.
// Goes to `target` if rdi points to the result. Scratch: the flags.
.macro IF_RESULT_IN_MEMORY target
    test sil, {tag_mask}
    jnz \target
    test rsi, rsi
    jz \target
    cmp qword ptr [rsi], 0
    jns \target
.endm

.macro FORWARD_IN_MEMORY
    test rsi, rsi
    jz objc_return_untouched
    mov r11d, {stret}|{forward}
    jmp objc_messenger_miss
.endm

// The selector argument points to a record whose second word is the selector.
.macro BY_REFERENCE name, selector, messenger
ENTRY \name
    mov \selector, [\selector + 8]
    jmp \messenger@PLT
END \name
.endm

// The selector argument is a `Method`.
.macro INVOKER name, receiver, method, on_nil
ENTRY \name
    test \receiver, \receiver
    jz \on_nil
    test \method, \method
    jz \on_nil
    mov r11, [\method]
    mov \method, [\method + {method_name}]
    jmp r11
END \name
.endm

MESSENGER objc_msgSend, rdi, dil, rsi, {plain}, objc_return_zero
MESSENGER objc_msgSend_fpret, rdi, dil, rsi, {fpret}, objc_return_zero_x87
MESSENGER objc_msgSend_fp2ret, rdi, dil, rsi, {fp2ret}, objc_return_zero_x87_pair
MESSENGER objc_msgSend_stret, rsi, sil, rdx, {stret}, objc_return_untouched

SUPER_MESSENGER objc_msgSendSuper, rdi, rsi, {plain}|{to_super}, 0, objc_return_zero
SUPER_MESSENGER objc_msgSendSuper_stret, rsi, rdx, {stret}|{to_super}, 0, objc_return_untouched
SUPER_MESSENGER objc_msgSendSuper2, rdi, rsi, {plain}|{above}, 1, objc_return_zero
SUPER_MESSENGER objc_msgSendSuper2_stret, rsi, rdx, {stret}|{above}, 1, objc_return_untouched

// Lookups give this for any result. A pointer to the result is never null.
ENTRY _objc_msgForward
    test rdi, rdi
    jz objc_return_zero
    IF_RESULT_IN_MEMORY 1f
    mov r11d, {plain}|{forward}
    jmp objc_messenger_miss
1:  FORWARD_IN_MEMORY
END _objc_msgForward

ENTRY _objc_msgForward_stret
    FORWARD_IN_MEMORY
END _objc_msgForward_stret

BY_REFERENCE objc_msgSend_fixup, rsi, objc_msgSend
BY_REFERENCE objc_msgSend_fpret_fixup, rsi, objc_msgSend_fpret
BY_REFERENCE objc_msgSend_fp2ret_fixup, rsi, objc_msgSend_fp2ret
BY_REFERENCE objc_msgSend_stret_fixup, rdx, objc_msgSend_stret
BY_REFERENCE objc_msgSendSuper2_fixup, rsi, objc_msgSendSuper2
BY_REFERENCE objc_msgSendSuper2_stret_fixup, rdx, objc_msgSendSuper2_stret

INVOKER method_invoke, rdi, rsi, objc_return_zero
INVOKER method_invoke_stret, rsi, rdx, objc_return_untouched

// Zero in every register that a result can use. Each entry point adds one x87 zero.
.hidden objc_return_zero, objc_return_zero_x87, objc_return_zero_x87_pair
.globl objc_return_zero, objc_return_zero_x87
ENTRY objc_return_zero_x87_pair
    fldz
objc_return_zero_x87:
    endbr64
    fldz
objc_return_zero:
    endbr64
    xor eax, eax
    xor edx, edx
    xorps xmm1, xmm1
    cmp byte ptr [rip + {vector_support}], {sse}
    jne 1f
    xorps xmm0, xmm0
    ret
1:  vxorps xmm0, xmm0, xmm0             // clears ymm0 and zmm0 as well
    ret
END objc_return_zero_x87_pair

// For a result in memory, whose size only the caller knows. clang clears it when the receiver is nil.
.hidden objc_return_untouched
ENTRY objc_return_untouched
    mov rax, rdi
    ret
END objc_return_untouched

// One of the two above, for a caller that may expect any result.
.hidden objc_return_nothing
ENTRY objc_return_nothing
    test rdi, rdi
    jz objc_return_zero
    IF_RESULT_IN_MEMORY objc_return_untouched
    jmp objc_return_zero
END objc_return_nothing

.macro CALL_MISS
    mov esi, r11d
    and r11d, {result_kind}
    xor eax, eax
    cmp r11d, {stret}
    sete al
    lea rdi, [rbp + rax * 8 - 64]       // the saved receiver, with the selector after it
    call {miss}
    mov r11, rax
.endm

.macro CALL_MISS_SAVING register, width, move
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move [rsp + \width * \n], \register\n
.endr
.if \width > 16
    vzeroupper
.endif
    CALL_MISS
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move \register\n, [rsp + \width * \n]
.endr
.endm

// In: a messenger's arguments, and its form in r11. Saves vector arguments only as wide as they
// are in use: reloading the upper halves would slow down the SSE code that follows.
.hidden objc_messenger_miss
ENTRY objc_messenger_miss
    push rbp
    .cfi_def_cfa_offset 16
    .cfi_offset rbp, -16
    mov rbp, rsp
    .cfi_def_cfa_register rbp
    sub rsp, 64 + 8 * 64
    and rsp, -64
    mov [rbp - 64], rdi
    mov [rbp - 56], rsi
    mov [rbp - 48], rdx
    mov [rbp - 40], rcx
    mov [rbp - 32], r8
    mov [rbp - 24], r9
    mov [rbp - 16], rax
    cmp byte ptr [rip + {vector_support}], {avx}
    jb 2f
    je 1f
    mov ecx, 1
    xgetbv
    test al, 0x40                       // are the upper halves of zmm0 to zmm15 in use?
    jnz 4f
1:  vorps ymm8, ymm0, ymm1
.irp n, 2, 3, 4, 5, 6, 7
    vorps ymm8, ymm8, ymm\n
.endr
    vextractf128 xmm8, ymm8, 1
    vptest xmm8, xmm8
    jnz 3f
    vzeroupper
    CALL_MISS_SAVING xmm, 16, vmovaps   // reloading this way clears the upper halves again
    jmp 5f
2:  CALL_MISS_SAVING xmm, 16, movaps
    jmp 5f
3:  CALL_MISS_SAVING ymm, 32, vmovaps
    jmp 5f
4:  CALL_MISS_SAVING zmm, 64, vmovaps
5:  mov rdi, [rbp - 64]
    mov rsi, [rbp - 56]
    mov rdx, [rbp - 48]
    mov rcx, [rbp - 40]
    mov r8, [rbp - 32]
    mov r9, [rbp - 24]
    mov rax, [rbp - 16]
    leave
    .cfi_def_cfa rsp, 8
    .cfi_restore rbp
objc_messenger_miss_ends:               // where a debugger waits to see which code is chosen
    jmp r11
END objc_messenger_miss

// Calls rsi with rdi, which stays at the stack pointer for `reentry.rs` to find.
.hidden objc_call_marked, objc_call_marked_resumes
.globl objc_call_marked_resumes
ENTRY objc_call_marked
    push rdi
    .cfi_def_cfa_offset 16
    call rsi
objc_call_marked_resumes:
    pop rdi
    .cfi_def_cfa_offset 8
    ret
END objc_call_marked

.irp macro, ENTRY, END, FIRST_PROBE, REST_OF_PROBE, REST_OR_MISS, MESSENGER, SUPER_MESSENGER
    .purgem \macro
.endr
.irp macro, BY_REFERENCE, INVOKER, IF_RESULT_IN_MEMORY, FORWARD_IN_MEMORY, CALL_MISS, CALL_MISS_SAVING
    .purgem \macro
.endr
