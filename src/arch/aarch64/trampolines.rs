//! Block trampolines for aarch64.
//!
//! In: a method's arguments. Out: the receiver in x1, the block in x0, and a jump through x17 to the
//! block's code. Every other register, and the stack, are kept.

use crate::blocks::trampoline::Form;
use crate::blocks::trampoline::bank::{BUILT_IN_CELLS, BUILT_IN_PLAIN, CELL_DISTANCE, STRIDE, Slot};
use crate::model::block::Literal;
use memoffset::offset_of;

const _: () = assert!(STRIDE == 6 * 4);

// The cell's load pairs with `Cell::set_block`. The sender's acquiring load of the IMP orders it.
std::arch::global_asm!(
    ".pushsection .text.objc_block_trampolines,\"ax\",%progbits",
    ".p2align 4",
    // UBSan reads the 8 bytes before a function that it calls.
    "brk #0",
    "brk #0",
    ".globl objc_block_trampolines",
    ".hidden objc_block_trampolines",
    ".type objc_block_trampolines, %function",
    "objc_block_trampolines:",
    ".cfi_startproc",
    ".set .Lcell_offset, 0",
    ".rept {plain}",
    "bti c",
    "mov x1, x0",
    "adrp x0, {cells} + .Lcell_offset",
    "ldr x0, [x0, :lo12:{cells} + .Lcell_offset]",
    "ldr x17, [x0, #{invoke}]",
    "br x17",
    ".set .Lcell_offset, .Lcell_offset + 8",
    ".endr",
    ".cfi_endproc",
    ".size objc_block_trampolines, . - objc_block_trampolines",
    ".popsection",
    ".pushsection .rodata.objc_block_templates,\"a\",%progbits",
    ".p2align 2",
    ".globl objc_block_templates",
    ".hidden objc_block_templates",
    "objc_block_templates:",
    "1: bti c",
    "mov x1, x0",
    "ldr x0, 1b + {distance}",
    "ldr x17, [x0, #{invoke}]",
    "br x17",
    "brk #0",
    ".popsection",
    invoke = const offset_of!(Literal, invoke),
    plain = const BUILT_IN_PLAIN,
    distance = const CELL_DISTANCE,
    cells = sym BUILT_IN_CELLS,
);

/// A hidden result pointer has a register of its own.
pub const SHIFTS_FOR_RESULT: bool = false;

/// A trampoline whose cell is [`CELL_DISTANCE`] after it, wherever it is copied.
pub fn template(_form: Form) -> Slot {
    unsafe extern "C" {
        safe static objc_block_templates: Slot;
    }
    objc_block_templates
}

/// Makes instruction fetch on every core see newly written code.
pub fn publish(code: &[Slot]) {
    unsafe extern "C" {
        fn __clear_cache(start: *const u8, end: *const u8);
    }
    let span = code.as_ptr_range();
    // SAFETY: the range is mapped.
    unsafe { __clear_cache(span.start.cast(), span.end.cast()) };
}
