//! Memory for objects, heap blocks and `__block` variables, each with one owner.
//!
//! It comes from the runtime's [`heap`] where it can. Otherwise it comes from `malloc`, with its
//! count in a side record: for a large object, under a memory checker, or by `OBJC_HEAP=malloc`.

use super::counter::Counter;
use super::heap::{self, ALIGNMENT, Slot};
use super::side_count;
use crate::model::events::{self, Contents, Event};
use crate::sys::{Text, checkers, fatal, setting};
use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

const VARIABLE: &CStr = c"OBJC_HEAP";

pub fn start() {
    let wants_heap = match setting(VARIABLE) {
        Some(value) if value.bytes() == b"malloc" => false,
        Some(value) if value.bytes() != b"runtime" => {
            fatal!("{} is \"{value}\", but it must be \"malloc\" or \"runtime\"", Text::new(VARIABLE))
        }
        _ => !checkers::replace_malloc(),
    };
    if wants_heap {
        heap::start();
    }
}

/// From now on allocating and freeing raise events, but for what other threads have in their caches.
pub fn start_watching() {
    checkers::start_watching();
    heap::empty_thread_cache();
}

/// Uninitialised memory from this thread's cache, with the usual alignment. It raises no event.
#[inline(always)]
pub fn reuse(size: usize) -> Option<Slot> {
    heap::reuse(size)
}

/// Zeroed memory. `alignment` is a power of two.
#[inline(never)]
pub fn allocate(size: usize, alignment: usize, contents: Contents) -> Option<NonNull<c_void>> {
    let memory = match heap::allocate(size, alignment.max(ALIGNMENT)) {
        Some(slot) => {
            // SAFETY: the slot is new, and has this size.
            unsafe { clear(slot, size) };
            slot.memory()
        }
        None => allocate_with_record(size, alignment)?,
    };
    events::raise(Event::Allocated { memory, size, contents });
    Some(memory)
}

/// Only `calloc` can leave a large object's pages untouched, so this pads its result to align it. Padding
/// also saves a freed object's class from a sanitizer, which writes over the start of freed memory.
/// valgrind wants a pointer to the very start, though.
fn allocate_with_record(size: usize, alignment: usize) -> Option<NonNull<c_void>> {
    let alignment = alignment.max(ALIGNMENT);
    let is_padded = !checkers::is_under_valgrind() && (alignment > ALIGNMENT || checkers::replace_malloc());
    let start = if is_padded { zeroed(size.checked_add(alignment)?, ALIGNMENT) } else { zeroed(size, alignment) }?;
    let padding = if is_padded { alignment - start.addr().get() % alignment } else { 0 };
    // SAFETY: the memory was just allocated, and there is padding only if there is room for it.
    unsafe {
        let memory = start.byte_add(padding);
        if side_count::note_allocated(memory.addr().get(), padding as u32).is_none() {
            libc::free(start.as_ptr());
            return None;
        }
        Some(memory)
    }
}

/// Like [`allocate`], for memory that the program may pass to `free`. The runtime would not hear
/// of that, so it treats the object as one that the program allocated.
pub fn allocate_plain(size: usize, alignment: usize, contents: Contents) -> Option<NonNull<c_void>> {
    let memory = zeroed(size, alignment)?;
    side_count::remove(memory.addr().get());
    events::raise(Event::Allocated { memory, size, contents });
    Some(memory)
}

fn zeroed(size: usize, alignment: usize) -> Option<NonNull<c_void>> {
    // SAFETY: neither call has preconditions, and only the new memory is cleared.
    unsafe {
        if alignment <= ALIGNMENT {
            // An allocator may align a smaller size less, or put two in one place of the diagnostics' table.
            return NonNull::new(libc::calloc(1, size.max(ALIGNMENT + 1)));
        }
        NonNull::new(libc::memalign(alignment, size)).inspect(|memory| memory.cast::<u8>().write_bytes(0, size))
    }
}

/// Zeroes `size` bytes, and perhaps the padding after them.
///
/// # Safety
/// The slot was just allocated with this size.
#[inline(always)]
pub unsafe fn clear(slot: Slot, size: usize) {
    let bytes = slot.memory().cast::<u8>();
    // SAFETY: the smallest slot has room for 24 bytes. Two stores that may overlap beat a call.
    unsafe {
        match size {
            ..=24 => bytes.write_bytes(0, 24),
            25..=32 => [0, size - 16].into_iter().for_each(|start| bytes.add(start).write_bytes(0, 16)),
            33..=64 => [0, size - 32].into_iter().for_each(|start| bytes.add(start).write_bytes(0, 32)),
            _ => bytes.write_bytes(0, size),
        }
    }
}

/// How many bytes can be read at `memory`, if the runtime allocated it.
pub fn capacity(memory: NonNull<c_void>) -> Option<usize> {
    Slot::at(memory.as_ptr()).map(Slot::capacity).or_else(|| {
        let padding = side_count::padding_of(memory.addr().get())?;
        // SAFETY: that is where the allocation starts.
        Some(unsafe { libc::malloc_usable_size(memory.as_ptr().wrapping_byte_sub(padding)) } - padding)
    })
}

/// # Safety
/// `memory` came from this module or from `malloc`, and nothing uses it any more.
#[inline(always)]
pub unsafe fn free(memory: NonNull<c_void>) {
    // SAFETY: the caller's promise.
    unsafe {
        match Slot::at(memory.as_ptr()) {
            Some(slot) => free_slot(slot),
            None => free_from_malloc(memory),
        }
    }
}

/// # Safety
/// As for [`free`].
#[inline(always)]
pub unsafe fn free_slot(slot: Slot) {
    // SAFETY: the caller's promise.
    unsafe {
        if !heap::recycle(slot, slot.count().end()) {
            offer_and_give_back(slot.memory());
        }
    }
}

#[inline(never)]
unsafe fn free_from_malloc(memory: NonNull<c_void>) {
    // An observer that keeps the memory needs the record, to show that its object has been freed.
    match events::observer().and_then(|_| Counter::if_allocated(memory)) {
        // SAFETY: the caller's promise.
        Some(counter) => _ = counter.with(|count| unsafe { count.end() }),
        None if events::observer().is_some() => _ = side_count::remove(memory.addr().get()),
        None => {}
    }
    // SAFETY: the caller's promise.
    unsafe { offer_and_give_back(memory) };
}

#[inline(never)]
unsafe fn offer_and_give_back(memory: NonNull<c_void>) {
    if !events::observer().is_some_and(|observer| observer.adopts_freed(memory)) {
        // SAFETY: the caller's promise.
        unsafe { give_back(memory) };
    }
}

/// The last step of [`free`], which an observer takes itself for what it has adopted.
///
/// # Safety
/// `memory` has been through the rest of [`free`], and nothing uses it again.
pub unsafe fn give_back(memory: NonNull<c_void>) {
    // SAFETY: the caller's promise, and the record says where the allocation starts.
    unsafe {
        if let Some(slot) = Slot::at(memory.as_ptr()) {
            return heap::free(slot);
        }
        let padding = side_count::padding_of(memory.addr().get()).unwrap_or(0);
        side_count::remove(memory.addr().get());
        libc::free(memory.byte_sub(padding).as_ptr());
    }
}
