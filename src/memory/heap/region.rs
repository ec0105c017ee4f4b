//! The heap's addresses: slabs grow upwards from its start, and their descriptions downwards.
//!
//! Nothing is reserved, since a reservation would count against `RLIMIT_AS`. The start is chosen
//! far from where the system puts anything. If something is in the way all the same, the heap
//! stops growing, which costs only time.

use super::slab::{SLAB_BYTES, Slab};
use crate::arch::machine::without_tag;
use crate::sys::address_map::scatter;
use crate::sys::pages;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const MOST_BYTES: usize = 1 << 38;
/// How many slabs' descriptions are mapped at a time.
const DESCRIBED_AT_ONCE: usize = pages::LARGEST_PAGE / size_of::<Slab>();
const ATTEMPTS: usize = 8;

/// ORDERING: `start` is set before `length` is ever above zero. Whatever hands an object to a thread
/// comes after the growth that made room for it, and any other address is outside at every length.
#[repr(C, align(64))]
pub struct Bounds {
    start: AtomicUsize,
    length: AtomicUsize,
}

impl Bounds {
    pub const START: usize = memoffset::offset_of!(Self, start);
    pub const LENGTH: usize = memoffset::offset_of!(Self, length);
}

pub static BOUNDS: Bounds = Bounds { start: AtomicUsize::new(0), length: AtomicUsize::new(0) };

/// Chooses the heap's place. Until this is called, the heap cannot grow.
pub fn start() {
    // SAFETY: `getauxval` has no preconditions.
    let on_first_stack = unsafe { libc::getauxval(libc::AT_RANDOM) } as usize;
    // That stack is at a random place near the top of the address space, whatever its size.
    let quarter = (on_first_stack / 4).max(SLAB_BYTES);
    let candidates = (0..ATTEMPTS).map(|attempt| quarter + scatter(on_first_stack + attempt) % quarter);
    let mut starts = candidates.map(|address| address.next_multiple_of(SLAB_BYTES));
    if let Some(start) = starts.find(|start| pages::map_at(start - pages::LARGEST_PAGE, pages::LARGEST_PAGE)) {
        BOUNDS.start.store(start, Relaxed);
    }
}

pub fn extent() -> std::ops::Range<usize> {
    address_of(0)..address_of(BOUNDS.length.load(Relaxed))
}

#[inline(always)]
pub fn distance_to(address: usize) -> usize {
    without_tag(address).wrapping_sub(BOUNDS.start.load(Relaxed))
}

/// None for an address outside the heap.
#[inline(always)]
pub fn offset_of(address: usize) -> Option<usize> {
    Some(distance_to(address)).filter(|&offset| crate::sys::likely(offset < BOUNDS.length.load(Relaxed)))
}

#[inline(always)]
pub fn address_of(offset: usize) -> usize {
    BOUNDS.start.load(Relaxed) + offset
}

/// # Safety
/// `offset` is in the heap.
#[inline(always)]
pub unsafe fn slab_at(offset: usize) -> &'static Slab {
    // SAFETY: `grow` mapped the description before the slab, and zeroes are a valid one.
    unsafe { &*ptr::with_exposed_provenance::<Slab>(address_of(0)).sub(offset / SLAB_BYTES + 1) }
}

/// Where `slab`'s memory begins in the heap.
pub fn offset_of_slab(slab: &Slab) -> usize {
    ((address_of(0) - ptr::from_ref(slab).addr()) / size_of::<Slab>() - 1) * SLAB_BYTES
}

/// The right to grow the heap, of which there is one.
pub struct Growth {
    /// How many runs of descriptions have been mapped, beyond the one that [`start`] mapped.
    more_descriptions: usize,
}

impl Growth {
    /// # Safety
    /// No other is made.
    pub const unsafe fn new() -> Self {
        Self { more_descriptions: 0 }
    }

    /// Adds a slab.
    pub fn grow(&mut self) -> Option<&'static Slab> {
        let (start, length) = (address_of(0), BOUNDS.length.load(Relaxed));
        if start == 0 || length == MOST_BYTES {
            return None;
        }
        if length / SLAB_BYTES / DESCRIBED_AT_ONCE > self.more_descriptions {
            let below = start.checked_sub((self.more_descriptions + 2) * pages::LARGEST_PAGE)?;
            self.more_descriptions += pages::map_at(below, pages::LARGEST_PAGE).then_some(1)?;
        }
        pages::map_at(start + length, SLAB_BYTES).then(|| {
            BOUNDS.length.store(length + SLAB_BYTES, Relaxed);
            // SAFETY: the heap now reaches past it.
            unsafe { slab_at(length) }
        })
    }
}
