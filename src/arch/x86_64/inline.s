// The fast paths that `libobjc-inline` links into a program or library, for x86_64.
//
// Each finishes the common case. In any other it changes nothing and jumps to the library's function
// at its label 4, with the arguments and the return address as they were. This CPU keeps loads in
// order, so a path that one of the links has switched on sees those that were stored before it.

.intel_syntax noprefix

MARK_AS_PROTECTED 0xc0000002, 3         // IBT and shadow stacks

.hidden objc_inline_start
ENTRY objc_inline_start, 4, local
    mov rax, [rip + __objc_load_inline@GOTPCREL]
    test rax, rax
    jz 1f
    lea rdi, [rip + .Llayout]
    mov esi, {layout_length}
    lea rdx, [rip + objc_inline_links]
    mov rcx, [rip + class_getName@GOTPCREL]
    jmp rax
1:  ret
END objc_inline_start

.macro OR_LIBRARY name
4:  jmp [rip + __real_\name@GOTPCREL]
    END __wrap_\name
.endm

// Leaves the class in r10. One test finds both a tagged pointer and a runtime that is not known.
.macro CLASS_OF receiver
    test [rip + .Lslow_bits], \receiver
    jnz 4f
    test \receiver, \receiver
    jz 4f
    mov r10, [\receiver]
.endm

// `argument` points to a `struct objc_super`.
.macro CLASS_IN_SUPER argument, above
    test [rip + .Lslow_bits], \argument
    jnz 4f
    cmp qword ptr [\argument], 0
    je 4f
    mov r10, [\argument + 8]
.if \above
    mov r10, [r10 + {superclass}]
.endif
    test r10, r10
    jz 4f
.endm

.macro MESSENGER name, receiver, selector
INLINE \name
    CLASS_OF \receiver
    FIRST_PROBE \selector
    jmp [r10 + {imp}]
    REST_OF_PROBE
OR_LIBRARY \name
.endm

.macro SUPER_MESSENGER name, argument, selector, above
INLINE \name
    CLASS_IN_SUPER \argument, \above
    FIRST_PROBE \selector
    mov \argument, [\argument]
    jmp [r10 + {imp}]
    REST_OF_PROBE
OR_LIBRARY \name
.endm

.macro LOOKUP name, is_super
INLINE \name
.if \is_super
    CLASS_IN_SUPER rdi, 0
.else
    CLASS_OF rdi
    cmp r10, [rip + .Lshort_class]
    je 4f
.endif
    FIRST_PROBE rsi
    mov rax, [r10 + {imp}]
    ret
    REST_OF_PROBE
OR_LIBRARY \name
.endm

MESSENGER objc_msgSend, rdi, rsi
MESSENGER objc_msgSend_fpret, rdi, rsi
MESSENGER objc_msgSend_fp2ret, rdi, rsi
MESSENGER objc_msgSend_stret, rsi, rdx

SUPER_MESSENGER objc_msgSendSuper, rdi, rsi, 0
SUPER_MESSENGER objc_msgSendSuper_stret, rsi, rdx, 0
SUPER_MESSENGER objc_msgSendSuper2, rdi, rsi, 1
SUPER_MESSENGER objc_msgSendSuper2_stret, rsi, rdx, 1

LOOKUP objc_msg_lookup, 0
LOOKUP objc_msg_lookup_stret, 0
LOOKUP objc_msg_lookup_super, 1
LOOKUP objc_msg_lookup_super_stret, 1

// `ownership::on_heap_with`, for the object in rdi. Goes to 5 for an address outside the heap,
// with the heap's start in rcx.
.macro ON_HEAP_WITH flag_bit
    mov rdx, [rip + .Lheap]
    mov rcx, [rdx + {heap_start}]
    mov rax, rdi
    sub rax, rcx
    cmp rax, [rdx + {heap_length}]
    jae 5f
    mov rdx, rax
    shr rdx, {slab_shift}
    not rdx
    shl rdx, {description_shift}
    mov rcx, [rcx + rdx + {reciprocal}]
    imul rax, rcx
    cmp rax, rcx
    jae 4f
    mov rax, [rdi]
    test byte ptr [rax + {flags} + (\flag_bit >> 3)], 1 << (\flag_bit & 7)
    jz 4f
.endm

// Returns the object, at 1. This runtime does nothing for nil, and only it gives the image a heap.
.macro RETURN_OBJECT_OR_LIBRARY name
1:  mov rax, rdi
    ret
5:  test rdi, rdi
    jnz 4f
    test rcx, rcx
    jnz 1b
OR_LIBRARY \name
.endm

// Without the `lock` prefix an instruction is still atomic for signal handlers.
.macro ATOMICALLY instruction:vararg
    mov rdx, [rip + .Lis_alone]
    cmp byte ptr [rdx], 0
    je 2f
    \instruction
    jmp 3f
2:  lock \instruction
3:
.endm

INLINE objc_retain
    ON_HEAP_WITH {fast_count_bit}
    movabs rax, (1 << {freed_bit}) | (1 << {overflowed_bit})
    test [rdi + {count}], rax
    jnz 4f
    ATOMICALLY add qword ptr [rdi + {count}], {one_owner}
RETURN_OBJECT_OR_LIBRARY objc_retain

// The library makes any release that could be the last.
INLINE objc_release
    ON_HEAP_WITH {fast_count_bit}
    mov rax, [rdi + {count}]
    movabs rcx, {further_owners}
    test rax, rcx
    jz 4f
    lea rcx, [rax - {one_owner}]
    ATOMICALLY cmpxchg [rdi + {count}], rcx
    jne 4f
RETURN_OBJECT_OR_LIBRARY objc_release

// This and the next follow `hand_off.rs`.
INLINE objc_autoreleaseReturnValue
    ON_HEAP_WITH {fast_autorelease_bit}
    test byte ptr [rdi + {count}], 1 << {dying_bit}
    jnz 4f
    mov rcx, [rip + .Lthread]
    mov rdx, fs:[rcx + {pool_len}]
    cmp rdx, fs:[rcx + {pool_limit}]
    jae 4f
    mov rax, fs:[rcx + {pool_objects}]
    mov [rax + rdx * 8], rdi
    inc rdx
    mov fs:[rcx + {pool_len}], rdx
    mov rax, [rsp]
    mov fs:[rcx + {returned_to}], rax
RETURN_OBJECT_OR_LIBRARY objc_autoreleaseReturnValue

INLINE objc_retainAutoreleasedReturnValue
    mov rax, [rip + .Lthread]
    test rax, rax
    jz 4f
    mov rsi, fs:[rax + {returned_to}]
    mov rdx, [rsp]
    sub rdx, rsi
    cmp rdx, {furthest}
    ja 1f
    shl rdx, {distance_shift}
    or rdx, rsi
    and esi, {verdict_mask}
    add rsi, [rip + .Lverdicts]
    cmp rdx, [rsi]
    jne 4f
    mov rcx, fs:[rax + {pool_len}]
    sub rcx, 1
    jb 4f
    mov rdx, fs:[rax + {pool_objects}]
    cmp [rdx + rcx * 8], rdi
    jne 4f
    mov qword ptr [rdx + rcx * 8], 0
    mov fs:[rax + {pool_len}], rcx
    mov qword ptr fs:[rax + {returned_to}], 0
    mov rax, rdi
    ret
1:  mov qword ptr fs:[rax + {returned_to}], 0
    jmp __wrap_objc_retain
OR_LIBRARY objc_retainAutoreleasedReturnValue
