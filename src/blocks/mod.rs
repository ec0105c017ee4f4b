//! Copying blocks and their captures to the heap, and using blocks as methods.

pub mod captures;
pub mod trampoline;

use crate::memory::heap;
use crate::memory::ownership::{count_of, release_counted};
use crate::model::Object;
use crate::model::block::{self, Block, Literal};
use crate::model::events::{self, Contents};
use crate::sys::Finally;
use std::ffi::c_void;
use std::ptr::NonNull;

/// Moves a stack block to the heap, retains a heap block, and leaves a global one alone. None if
/// there is no memory. Runs the block's copy helper, which is user code.
#[inline(always)]
pub fn copy(block: Block) -> Option<Block> {
    if block.is_counted() {
        // SAFETY: just checked.
        unsafe { count_of(block.as_object()) }.retain();
    } else if !block.is_global() {
        return move_to_heap(block);
    }
    Some(block)
}

#[inline(never)]
fn move_to_heap(original: Block) -> Option<Block> {
    let Some(memory) = heap::reuse(original.size()) else { return move_to_new_memory(original) };
    // SAFETY: the memory is as large as the block, and nobody else has it.
    Some(unsafe { fill(memory, original) })
}

#[inline(never)]
fn move_to_new_memory(original: Block) -> Option<Block> {
    let memory = heap::allocate_aligned(original.size(), heap::ALIGNMENT, Contents::Block)?;
    let mut copy = None;
    // SAFETY: the memory is as large as the block, and nobody else has it.
    let mut make_copy = || copy = Some(unsafe { fill(memory, original) });
    match events::observer() {
        Some(observer) => observer.copy_block(original, memory, &mut make_copy),
        None => make_copy(),
    }
    copy
}

#[inline(always)]
unsafe fn fill(memory: NonNull<c_void>, original: Block) -> Block {
    // SAFETY: the caller passes new memory that is as large as the block.
    unsafe {
        memory.cast::<u8>().copy_from_nonoverlapping(original.as_object().as_non_null().cast(), original.size());
        let literal = memory.cast::<Literal>().as_mut();
        literal.isa = block::HEAP.class().as_ptr();
        literal.flags |= block::NEEDS_FREE;
        literal.reserved = 0;
        let copy = Block::from_object(Object::new(memory));
        if let Some(helpers) = original.helpers() {
            let free_on_unwind = Finally(|| heap::free(memory));
            (helpers.copy)(copy, original);
            std::mem::forget(free_on_unwind);
        }
        copy
    }
}

/// Does nothing to a stack or global block. Runs user code.
#[inline(always)]
pub fn release(block: Block) {
    if block.is_counted() {
        let object = block.as_object();
        // SAFETY: just checked.
        release_counted(object, unsafe { count_of(object) }, object.isa().flags());
    }
}
