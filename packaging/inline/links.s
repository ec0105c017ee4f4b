// The data of the inline fast paths, and what they do alike on every CPU.

.macro LINK name, offset, value
    .org objc_inline_links + \offset
.L\name: .quad \value
.endm

// `Links` in `src/api/inline.rs`. With these first values, every call goes on to the library.
.data
.p2align 6
objc_inline_links:
LINK slow_bits, {link_slow_bits}, -1
LINK short_class, {link_short_class}, 0
LINK heap, {link_heap}, .Lempty_heap
LINK thread, {link_thread}, 0
LINK verdicts, {link_verdicts}, 0
LINK is_alone, {link_is_alone}, 0

.section .rodata
.p2align 3
.Lempty_heap: .quad 0, 0
.Llayout: .quad {layout}

// 101 is the earliest priority open to programs.
.section .init_array.00101,"aw"
.p2align 3
.quad objc_inline_start

// Another runtime lacks some of the names that this object uses. The one strong reference, to
// `objc_msgSend`, keeps the library in a link with `--as-needed`.
.weak __objc_load_inline, class_getName

// `--wrap=name` sends the image's calls to `__wrap_name`, and makes `__real_name` the library's.
// The copy is weak, so that a link may list this object twice. It is protected, so that the image always
// calls its own. It cannot be hidden: GNU ld also wraps what other libraries import, and would then refuse.
.macro INLINE name
.ifnc \name, objc_msgSend
    .weak __real_\name
.endif
    .protected __wrap_\name
    ENTRY __wrap_\name, 6, weak
.endm

// A linker marks an image for control-flow protection only if each of its objects is marked.
.macro MARK_AS_PROTECTED property, features
    .section .note.gnu.property,"a",%note
    .p2align 3
    .long 4, 16, 5
    .asciz "GNU"
    .long \property, 4, \features, 0
.endm

.section .note.GNU-stack,"",%progbits
