//! Copying blocks and their captures to the heap, and using blocks as methods.

pub mod captures;
pub mod trampoline;

use crate::memory::counter::Counter;
use crate::memory::ownership::{release_counted, retain_counted};
use crate::memory::{allocation, heap};
use crate::model::Object;
use crate::model::block::{self, Block, Literal};
use crate::model::events::{self, Contents};
use crate::sys::Finally;
use std::ffi::c_void;
use std::ptr::NonNull;

/// The count of a block that this runtime copied to the heap.
#[inline(always)]
pub fn counter(block: Block) -> Option<Counter> {
    block.is_on_heap().then(|| Counter::if_allocated(block.as_object().as_non_null()))?
}

/// The most alignment that a block or `__block` variable on the stack can need, which the compiler
/// does not record. The original has that alignment, and what needs it lies at a multiple of it
/// that is not zero.
#[inline(always)]
fn alignment_for(original: NonNull<c_void>, size: usize) -> usize {
    1 << original.addr().trailing_zeros().min((size.max(2) - 1).ilog2())
}

/// Memory for a copy, from this thread's cache.
#[inline(always)]
fn reuse_for(original: NonNull<c_void>, size: usize) -> Option<NonNull<c_void>> {
    allocation::reuse(heap::padded(size, alignment_for(original, size))).map(heap::Slot::memory)
}

/// Moves a stack block to the heap, retains a heap block, and leaves a global one alone. None if
/// there is no memory. Runs the block's copy helper, which is user code.
#[inline(always)]
pub fn copy(block: Block) -> Option<Block> {
    if let Some(counter) = counter(block) {
        retain_counted(block.as_object(), counter);
    } else if !block.is_global() {
        return move_to_heap(block);
    }
    Some(block)
}

#[inline(never)]
fn move_to_heap(original: Block) -> Option<Block> {
    let memory = reuse_for(original.as_object().as_non_null(), original.size());
    let Some(memory) = memory else { return move_to_new_memory(original) };
    // SAFETY: the memory is as large as the block, and nobody else has it.
    Some(unsafe { fill(memory, original) })
}

#[inline(never)]
fn move_to_new_memory(original: Block) -> Option<Block> {
    let alignment = alignment_for(original.as_object().as_non_null(), original.size());
    let memory = allocation::allocate(original.size(), alignment, Contents::Block)?;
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
            let free_on_unwind = Finally(|| allocation::free(memory));
            (helpers.copy)(copy, original);
            std::mem::forget(free_on_unwind);
        }
        copy
    }
}

/// Does nothing to a stack or global block. Runs user code.
#[inline(always)]
pub fn release(block: Block) {
    if let Some(counter) = counter(block) {
        release_counted(block.as_object(), counter);
    }
}
