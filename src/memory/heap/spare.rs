//! Empty slabs. The latest few keep their pages, and the rest have given them back to the system.

use super::region::Growth;
use super::size_class::SizeClass;
use super::slab::{OwnedSlab, SlabList};
use crate::sys::lock::{Mutex, Rank};

/// 4 MiB.
const MOST_RESIDENT: usize = 16;

pub struct Spare {
    /// Newest first, then the empty places.
    resident: [Option<OwnedSlab>; MOST_RESIDENT],
    /// By the size class that each must keep. Those that suit any are at index 0.
    discarded: [SlabList; SizeClass::COUNT],
    growth: Growth,
}

pub static SPARE: Mutex<Spare> = Mutex::new(
    Rank::Memory,
    Spare {
        resident: [const { None }; MOST_RESIDENT],
        discarded: [SlabList::EMPTY; SizeClass::COUNT],
        // SAFETY: this is the only one.
        growth: unsafe { Growth::new() },
    },
);

/// None if the heap cannot grow.
pub fn take(class: SizeClass) -> Option<OwnedSlab> {
    let Spare { resident, discarded, growth } = &mut *SPARE.lock();
    if let Some(index) = resident.iter().position(|slab| slab.as_ref().is_some_and(|slab| slab.suits(class))) {
        resident[index..].rotate_left(1);
        return resident[MOST_RESIDENT - 1].take();
    }
    // SAFETY: a new slab is on no list.
    let new = || growth.grow().map(|slab| unsafe { OwnedSlab::new(slab) });
    discarded[class.index()].pop().or_else(|| discarded[0].pop()).or_else(new)
}

/// `slab` is empty, and on no list.
pub fn put(slab: OwnedSlab) {
    let oldest = {
        let resident = &mut SPARE.lock().resident;
        resident.rotate_right(1);
        resident[0].replace(slab)
    };
    if let Some(oldest) = oldest {
        oldest.discard_pages();
        SPARE.lock().discarded[oldest.lasting_class().map_or(0, SizeClass::index)].push(&oldest);
    }
}
