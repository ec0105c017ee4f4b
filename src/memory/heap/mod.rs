//! The runtime's own heap, for objects, blocks and `__block` variables of up to 8 KiB.
//!
//! It is one growing range of addresses ([`region`]), cut into [`slab`]s that each hold slots of
//! one [`size_class`]. An [`arena`] lends out the slots of its slabs, and each thread keeps a few
//! in its [`cache`]. Empty slabs wait in [`spare`].
//!
//! # Invariants
//! - A slot's address, counted from the heap's start, is a multiple of its size. The word before
//!   that address is its [`Count`]. So [`Slot::at`] is exact, even for an address inside an object.
//! - Addresses are never unmapped, so any count can be read at any time. Pages that have gone back
//!   to the system read as zero, which no weak reference matches.
//! - A slab that has held a weakly referenced object keeps its size class for good, and its counts
//!   never go back to an earlier generation.
//! - A free slot keeps its first word, and its second links it to the next.

mod arena;
mod cache;
mod region;
mod size_class;
mod slab;
mod spare;

pub use cache::give_back_all as empty_thread_cache;
pub use region::{BOUNDS, Bounds, extent, start};
pub use slab::{SLAB_BYTES, Slab};

use super::count::{Count, Generation};
use crate::sys::fork::LockSets;
use size_class::SizeClass;
use std::ffi::c_void;
use std::ptr::{self, NonNull};

pub const ALIGNMENT: usize = 16;
pub const HEADER_BYTES: usize = size_of::<Count>();

pub static LOCKS: LockSets = LockSets(&[&arena::ARENAS, &spare::SPARE]);

/// The place for one object, whether or not one is there.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Slot(NonNull<c_void>);

// SAFETY: it is only an address.
unsafe impl Send for Slot {}

impl Slot {
    /// How many different values [`Self::number`] can give.
    pub const NUMBERS: usize = region::MOST_BYTES / ALIGNMENT;

    /// Takes any word, and reads nothing through it.
    #[inline(always)]
    pub fn at(pointer: *mut c_void) -> Option<Self> {
        let offset = region::offset_of(pointer.addr())?;
        // SAFETY: the offset is in the heap, so the pointer is not null.
        unsafe { region::slab_at(offset).has_slot_at(offset).then(|| Self(NonNull::new_unchecked(pointer))) }
    }

    /// # Safety
    /// The heap has a slot at `offset`.
    #[inline(always)]
    unsafe fn at_offset(offset: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { NonNull::new_unchecked(ptr::with_exposed_provenance_mut(region::address_of(offset))) })
    }

    /// # Safety
    /// `number` came from [`Self::number`], for a slot whose count had a weak reference.
    #[inline(always)]
    pub unsafe fn numbered(number: usize) -> Self {
        // SAFETY: such a slot's slab keeps its size class.
        unsafe { Self::at_offset(number * ALIGNMENT) }
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.offset() / ALIGNMENT
    }

    #[inline(always)]
    fn offset(self) -> usize {
        region::distance_to(self.0.addr().get())
    }

    #[inline(always)]
    fn slab(self) -> &'static Slab {
        // SAFETY: a slot is in the heap.
        unsafe { region::slab_at(self.offset()) }
    }

    #[inline(always)]
    pub fn memory(self) -> NonNull<c_void> {
        self.0
    }

    #[inline(always)]
    pub fn count(self) -> &'static Count {
        // SAFETY: the word before a slot is its count, and is never unmapped.
        unsafe { self.0.cast::<Count>().sub(1).as_ref() }
    }

    /// How many bytes an object here can use.
    pub fn capacity(self) -> usize {
        self.slab().size_class().slot_bytes() - HEADER_BYTES
    }

    /// # Safety
    /// The slot is free, and nothing else has it.
    #[inline(always)]
    unsafe fn link(self) -> NonNull<Option<Slot>> {
        // SAFETY: the smallest slot has three words.
        unsafe { self.0.cast().add(1) }
    }
}

/// The size for which [`reuse`] gives memory with this alignment, a power of two.
#[inline(always)]
pub fn padded(size: usize, alignment: usize) -> usize {
    ((size + HEADER_BYTES + alignment - 1) & alignment.wrapping_neg()) - HEADER_BYTES
}

/// Like [`allocate`], but only from this thread's cache, and with the usual alignment.
#[inline(always)]
pub fn reuse(size: usize) -> Option<Slot> {
    // SAFETY: the cache has just given up this free slot.
    cache::take(SizeClass::small(size)?).inspect(|slot| unsafe { slot.count().begin() })
}

/// Uninitialised memory with one owner. None if it is too large, or the heap cannot grow.
pub fn allocate(size: usize, alignment: usize) -> Option<Slot> {
    let class = SizeClass::aligned(size, alignment)?;
    // SAFETY: as in `reuse`.
    cache::take(class).or_else(|| cache::refill_and_take(class)).inspect(|slot| unsafe { slot.count().begin() })
}

/// Like [`free`], but only into this thread's cache. False if that has no room, or is being watched.
///
/// # Safety
/// As for [`free`].
#[inline(always)]
pub unsafe fn recycle(slot: Slot, next: Generation) -> bool {
    // SAFETY: the caller's promise.
    next != Generation::SPENT && unsafe { cache::put(slot) }
}

/// # Safety
/// The slot came from [`allocate`], its count has ended, and nothing uses it any more.
pub unsafe fn free(slot: Slot) {
    if slot.count().state().generation() != Generation::SPENT {
        // SAFETY: the caller's promise.
        unsafe { cache::make_room_and_put(slot) };
    }
}
