//! Arenas: each has a lock, and the slabs that it lends slots from.
//!
//! All threads start in the first arena, so that what one frees another can use. A thread that
//! finds its arena busy moves on to the next.

use super::size_class::SizeClass;
use super::slab::{FreeList, OwnedSlab, SlabList};
use super::{Slot, spare};
use crate::sys::lock::{Mutex, Rank};
use std::cell::Cell;

const COUNT: usize = 16;

/// For each size class, the slabs that are neither full nor empty.
#[repr(align(64))]
pub struct Arena([SlabList; SizeClass::COUNT]);

pub static ARENAS: [Mutex<Arena>; COUNT] =
    [const { Mutex::new(Rank::Memory, Arena([SlabList::EMPTY; SizeClass::COUNT])) }; COUNT];

/// The arena for a thread to use now. `home` is the one that it used last.
pub fn choose(home: &Cell<usize>) -> usize {
    if !ARENAS[home.get()].raw().is_free() {
        home.update(|index| (index + 1) % COUNT);
    }
    home.get()
}

/// Whether a signal handler has found this thread inside the arena. A handler that calls `exit` goes on to run
/// the program's clean-up, which then does without the arena: a slot that it frees is just dropped.
pub fn is_interrupted(index: usize) -> bool {
    ARENAS[index].raw().is_mine()
}

/// The arena for a thread that has no cache.
pub fn first() -> usize {
    is_interrupted(0).into()
}

/// Moves from one to `most` slots to `list`, and returns how many.
pub fn lend(index: usize, class: SizeClass, most: usize, list: &FreeList) -> Option<usize> {
    let mut arena = ARENAS[index].lock();
    if arena.0[class.index()].first().is_none() {
        drop(arena);
        let slab = spare::take(class)?;
        slab.format(class, index);
        arena = ARENAS[index].lock();
        arena.0[class.index()].push(&slab);
    }
    let slabs = &mut arena.0[class.index()];
    let slab = slabs.first()?;
    let lent = slab.lend(most, list);
    if slab.is_full() {
        slabs.remove(&slab);
    }
    Some(lent)
}

/// Returns slots to their slabs.
///
/// # Safety
/// Each was lent, is free, and nothing else has it.
pub unsafe fn take_back(slots: impl Iterator<Item = Slot>) {
    let mut slots = slots.peekable();
    while let Some(home) = slots.peek().map(|slot| slot.slab().arena()) {
        let (mut arena, mut emptied) = (ARENAS[home].lock(), SlabList::EMPTY);
        while let Some(first) = slots.next_if(|slot| slot.slab().arena() == home) {
            // SAFETY: a slab that has lent a slot belongs to its arena.
            let slab = unsafe { OwnedSlab::new(first.slab()) };
            let slabs = &mut arena.0[slab.shared().size_class().index()];
            if slab.is_full() {
                slabs.push(&slab);
            }
            let neighbours = std::iter::from_fn(|| slots.next_if(|slot| std::ptr::eq(slot.slab(), slab.shared())));
            // SAFETY: the caller's promise.
            std::iter::once(first).chain(neighbours).for_each(|slot| unsafe { slab.take_back(slot) });
            if slab.is_empty() {
                slabs.remove(&slab);
                emptied.push(&slab);
            }
        }
        drop(arena);
        std::iter::from_fn(|| emptied.pop()).for_each(spare::put);
    }
}
