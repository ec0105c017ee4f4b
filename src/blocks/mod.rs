//! Copying blocks and their captures to the heap, and using blocks as methods.

pub mod captures;
pub mod dealloc_watcher;
pub mod trampoline;

use crate::memory::counter::Counter;
use crate::memory::heap::{self, Slot};
use crate::memory::ownership::{drop_owner, release_counted, retain_counted};
use crate::memory::{allocation, instance};
use crate::model::Object;
use crate::model::block::{Block, Literal};
use crate::model::events::{self, Contents};
use crate::sys::Finally;
use std::ffi::c_void;
use std::mem::MaybeUninit;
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
    let by_size = match size {
        ..=32 => 16,
        33..=64 => 32,
        _ => 1 << (size - 1).ilog2(),
    };
    let bounds = original.addr().get() | by_size;
    bounds & bounds.wrapping_neg()
}

/// Copies what follows a header of `start` bytes. A few words are quickest one by one, as they were written.
///
/// # Safety
/// Both have `size` bytes, which is at least `start`, and are aligned for a word.
#[inline(always)]
unsafe fn copy_contents(to: NonNull<c_void>, from: NonNull<c_void>, start: usize, size: usize) {
    const WORD: usize = size_of::<usize>();
    // SAFETY: the caller's promise. The reads are volatile only so that they do not become a call.
    unsafe {
        let (to, from, length) = (to.byte_add(start), from.byte_add(start), size - start);
        if length > 8 * WORD || !length.is_multiple_of(WORD) {
            return to.cast::<u8>().copy_from_nonoverlapping(from.cast(), length);
        }
        let (to, from) = (to.cast::<MaybeUninit<usize>>(), from.cast::<MaybeUninit<usize>>());
        (0..length / WORD).for_each(|index| to.add(index).write(from.add(index).read_volatile()));
    }
}

/// Memory for a copy, from this thread's cache.
#[inline(always)]
fn reuse_for(original: NonNull<c_void>, size: usize) -> Option<Slot> {
    allocation::reuse(heap::padded(size, alignment_for(original, size)))
}

/// Moves a stack block to the heap, retains a heap block, and leaves a global one alone. None if
/// there is no memory. Runs the block's copy helper, which is user code.
#[inline(always)]
pub fn copy(block: Block) -> Option<Block> {
    match Slot::at(block.as_object().as_ptr()) {
        Some(slot) => retain_by(block, Counter::Header(slot)),
        None if block.is_on_heap() => copy_elsewhere(block),
        None if block.is_global() => Some(block),
        None => move_to_heap(block),
    }
}

#[inline(always)]
fn retain_by(block: Block, counter: Counter) -> Option<Block> {
    retain_counted(block.as_object(), counter);
    Some(block)
}

#[inline(never)]
fn copy_elsewhere(block: Block) -> Option<Block> {
    match counter(block) {
        Some(counter) => retain_by(block, counter),
        None => move_to_heap(block),
    }
}

#[inline(never)]
fn move_to_heap(original: Block) -> Option<Block> {
    let slot = reuse_for(original.as_object().as_non_null(), original.size());
    let Some(memory) = slot.map(Slot::memory) else { return move_to_new_memory(original) };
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
        memory.cast().write(original.literal_for_the_heap());
        copy_contents(memory, original.as_object().as_non_null(), size_of::<Literal>(), original.size());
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
    #[inline(never)]
    fn release_elsewhere(block: Block) {
        counter(block).into_iter().for_each(|counter| release_counted(block.as_object(), counter));
    }

    match Slot::at(block.as_object().as_ptr()) {
        // SAFETY: the runtime allocated the block, and that was its last owner.
        Some(slot) if drop_owner(block.as_object(), Counter::Header(slot)) => unsafe {
            instance::dispose_block(block, Some(slot))
        },
        Some(_) => {}
        None => release_elsewhere(block),
    }
}
