//! Block trampolines for x86_64.
//!
//! In: a method's arguments. Out: the receiver in the selector's register, the block in the receiver's,
//! and a jump to the block's code. Every other register, and the stack, are kept.

use crate::blocks::trampoline::Form;
use crate::blocks::trampoline::bank::{BUILT_IN_CELLS, BUILT_IN_PLAIN, BUILT_IN_SHIFTED, CELL_DISTANCE, STRIDE, Slot};
use crate::model::block::Literal;
use memoffset::offset_of;

std::arch::global_asm!(
    // The cell's load pairs with `Cell::set_block`; this CPU orders it after that of the IMP.
    ".macro objc_block_trampoline receiver, selector, cell",
    "1: endbr64",
    "mov \\selector, \\receiver",
    "mov \\receiver, qword ptr [rip + \\cell]",
    "jmp qword ptr [\\receiver + {invoke}]",
    ".fill {stride} - (. - 1b), 1, 0xcc",
    ".endm",
    ".pushsection .text.objc_block_trampolines,\"ax\",@progbits",
    ".p2align 4",
    // UBSan reads the 8 bytes before a function that it calls.
    ".fill 8, 1, 0xcc",
    ".globl objc_block_trampolines",
    ".hidden objc_block_trampolines",
    ".type objc_block_trampolines, @function",
    "objc_block_trampolines:",
    ".cfi_startproc",
    ".set .Lcell_offset, 0",
    ".rept {plain}",
    "objc_block_trampoline rdi, rsi, {cells}+.Lcell_offset",
    ".set .Lcell_offset, .Lcell_offset + 8",
    ".endr",
    ".rept {shifted}",
    "objc_block_trampoline rsi, rdx, {cells}+.Lcell_offset",
    ".set .Lcell_offset, .Lcell_offset + 8",
    ".endr",
    ".cfi_endproc",
    ".size objc_block_trampolines, . - objc_block_trampolines",
    ".popsection",
    ".pushsection .rodata.objc_block_templates,\"a\",@progbits",
    ".globl objc_block_templates",
    ".hidden objc_block_templates",
    "objc_block_templates:",
    "2: objc_block_trampoline rdi, rsi, 2b+{distance}",
    "2: objc_block_trampoline rsi, rdx, 2b+{distance}",
    ".popsection",
    invoke = const offset_of!(Literal, invoke),
    stride = const STRIDE,
    plain = const BUILT_IN_PLAIN,
    shifted = const BUILT_IN_SHIFTED,
    distance = const CELL_DISTANCE,
    cells = sym BUILT_IN_CELLS,
);

/// A hidden result pointer takes the first argument register.
pub const SHIFTS_FOR_RESULT: bool = true;

/// A trampoline whose cell is [`CELL_DISTANCE`] after it, wherever it is copied.
pub fn template(form: Form) -> Slot {
    unsafe extern "C" {
        safe static objc_block_templates: [Slot; 2];
    }
    objc_block_templates[form as usize]
}

/// Instruction fetch sees every store on this CPU.
pub fn publish(_code: &[Slot]) {}
