//! Blocks.

use super::c_types::{Class, Str, copy_text};
use crate::blocks::captures::{self, Captured};
use crate::blocks::{self, trampoline};
use crate::compat::objfw;
use crate::dispatch::send;
use crate::edit::builtin;
use crate::memory::counter::Counter;
use crate::model::block::Block;
use crate::model::{Imp, Runtime, encoding, known};
use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;
use std::ptr;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _Block_copy(block: Option<Block>) -> Option<Block> {
    blocks::copy(block?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_retainBlock(block: Option<Block>) -> Option<Block> {
    if objfw::copies_its_blocks() {
        // SAFETY: `-copy` takes no arguments, and a block's returns a block.
        return unsafe { send(block?.as_object(), known::COPY) };
    }
    blocks::copy(block?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _Block_release(block: Option<Block>) {
    if let Some(block) = block {
        blocks::release(block);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_tryRetain(block: Option<Block>) -> bool {
    block.is_some_and(|block| blocks::counter(block).is_none_or(Counter::retain_unless_dying))
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_isDeallocating(block: Option<Block>) -> bool {
    block.and_then(blocks::counter).is_some_and(|counter| counter.state().owners() == 0)
}

/// # Safety
/// `flags` is the compiler's description of `captured`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_object_assign(
    field: &mut MaybeUninit<Captured>,
    captured: Captured,
    flags: c_int,
) {
    // SAFETY: the caller's promise.
    unsafe { captures::keep(field, captured, flags) };
}

/// # Safety
/// `flags` is the compiler's description of `captured`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _Block_object_dispose(captured: Captured, flags: c_int) {
    if let Some(captured) = captured {
        // SAFETY: the caller's promise.
        unsafe { captures::let_go(captured, flags) };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_has_signature(block: Option<Block>) -> bool {
    block.and_then(Block::signature).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn _Block_signature(block: Option<Block>) -> Str<'static> {
    block?.signature()
}

#[unsafe(no_mangle)]
pub extern "C" fn block_getType_np(block: Option<Block>) -> Str<'static> {
    block?.signature()
}

#[unsafe(no_mangle)]
pub extern "C" fn block_copyIMPTypeEncoding_np(block: Option<Block>) -> *mut c_char {
    let types = block.and_then(Block::signature).and_then(|signature| encoding::block_as_method(signature.bytes()));
    types.map_or(ptr::null_mut(), |types| copy_text(&types))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn imp_implementationWithBlock(block: Option<Block>) -> Option<Imp> {
    trampoline::make(block?)
}

#[unsafe(no_mangle)]
pub extern "C" fn imp_getBlock(imp: Option<Imp>) -> Option<Block> {
    trampoline::block_of(imp?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn imp_removeBlock(imp: Option<Imp>) -> bool {
    imp.is_some_and(trampoline::remove)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_create_block_classes_as_subclasses_of(root: Class) -> bool {
    root.is_some_and(builtin::give_blocks_a_root)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_adopt_block_classes_np(root: Class) -> bool {
    let is_adopted = root.is_some_and(builtin::give_blocks_a_root);
    if is_adopted {
        builtin::give_blocks_apple_names(&mut Runtime::lock());
    }
    is_adopted
}
