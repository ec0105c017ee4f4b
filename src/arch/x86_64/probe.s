// The search of a method cache, shared by `messengers.s` and `inline.s`.

.macro ENTRY name, alignment=4, binding=globl
    .pushsection .text.\name,"ax",@progbits
    .p2align \alignment
    .\binding \name
    .type \name, @function
\name:
    .cfi_startproc
    endbr64
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

// In: r10 is the class. Falls through on a hit with r10 at the bucket; otherwise goes to 3 for
// the rest of the probe, or to 4 if the class is not registered.
.macro FIRST_PROBE selector
    mov r10, [r10 + {cache}]            // pairs with `cache::store`
    test r10, r10
    jz 4f
    mov r11, [\selector]
    and r11, [r10 + {mask}]
    add r10, r11
    mov r11, [\selector]
2:  cmp r11, [r10 + {key}]              // pairs with `Bucket::fill`
    jne 3f
.endm

// Falls through on a miss.
.macro REST_OF_PROBE
3:  cmp qword ptr [r10 + {key}], 0
    lea r10, [r10 + {bucket_size}]
    jne 2b
.endm
