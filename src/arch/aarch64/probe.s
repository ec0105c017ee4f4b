// The search of a method cache, shared by `messengers.s` and `inline.s`.

.macro ENTRY name, alignment=4, binding=globl
    .pushsection .text.\name,"ax",@progbits
    .p2align \alignment
    .\binding \name
    .type \name, @function
\name:
    .cfi_startproc
    hint #34                            // bti c
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

// In: x9 is the class. Falls through on a hit with the method in x17; otherwise goes to 3 for the
// rest of the probe, or to 4 if the class is not registered.
.macro FIRST_PROBE
    ldr x9, [x9, #{cache}]              // dependent; released by `cache::store` or `attach`
    cbz x9, 4f
    ldr x10, [x1]                       // written before the selector's image runs
    ldur x11, [x9, #{mask}]             // written before the table was released
    and x11, x11, x10
    add x9, x9, x11
2:  ldar x11, [x9]                      // acquires from `Bucket::fill`: the IMP, and `+initialize`
    cmp x11, x10
    b.ne 3f
    add x9, x9, #{imp}
    ldar x17, [x9]                      // acquires from a later `fill`: what a swizzled method reads
.endm

// Falls through on a miss.
.macro REST_OF_PROBE
3:  add x9, x9, #{bucket_size}
    cbnz x11, 2b
.endm
