//! Reads memory that belongs to the program.

use crate::memory::counter::Counter;
pub use crate::sys::pages::is_readable;
use std::ptr::{self, NonNull};

pub const WORD: usize = size_of::<usize>();
/// No page is smaller.
pub const PAGE: usize = 4096;

/// Another thread may be writing the word, so the result proves nothing.
///
/// # Safety
/// `address` is aligned and readable.
pub unsafe fn word_at(address: usize) -> usize {
    // SAFETY: the caller's promise.
    unsafe { ptr::with_exposed_provenance::<usize>(address).read_volatile() }
}

/// By the runtime's count.
pub fn owners_at(address: usize) -> usize {
    NonNull::new(ptr::with_exposed_provenance_mut(address)).map_or(0, |memory| Counter::of(memory).state().owners())
}

/// How many of the `wanted` bytes at `start`, which is readable, can be read.
pub fn readable_bytes(start: usize, wanted: usize) -> usize {
    let mut pages = ((start + 1).next_multiple_of(PAGE)..start + wanted).step_by(PAGE);
    pages.find(|&page| !is_readable(page)).map_or(wanted, |end| end - start)
}
