//! Each thread's free slots, which it takes and returns without a lock.
//!
//! A bin holds at most 4 KiB, and trades half of that with an arena at a time. A thread has no
//! cache while the diagnostics watch the heap, or once it has begun to exit.

use super::size_class::SizeClass;
use super::slab::FreeList;
use super::{Slot, arena};
use crate::sys::checkers;
use crate::sys::thread::{self, Stage};
use crate::sys::thread_exit;
use std::cell::Cell;

const BATCH_BYTES: usize = 2048;

#[derive(Default)]
struct Bin {
    slots: FreeList,
    /// How many more it may hold.
    room: Cell<usize>,
}

struct Cache {
    /// Indexed by size class. The first has no class, and no room.
    bins: [Bin; SizeClass::COUNT],
    arena: Cell<usize>,
}

fn batch(class: SizeClass) -> usize {
    BATCH_BYTES / class.slot_bytes()
}

/// The result must not be kept across user code, which may end the cache.
#[inline(always)]
fn existing() -> Option<&'static Cache> {
    // SAFETY: it is null, or the cache that `wanted` made for this thread.
    unsafe { thread::current().heap_cache.get().cast::<Cache>().as_ref() }
}

fn wanted() -> Option<&'static Cache> {
    if checkers::diagnostics_watch_the_heap() {
        give_back_all();
    } else if existing().is_none() && thread::current().stage.get() != Stage::Exiting && thread_exit::arm() {
        // SAFETY: zeroes are a cache with empty bins.
        let cache = unsafe { libc::calloc(1, size_of::<Cache>()).cast::<Cache>().as_ref() }?;
        SizeClass::all().for_each(|class| cache.bins[class.index()].room.set(2 * batch(class)));
        thread::current().heap_cache.set(std::ptr::from_ref(cache).cast_mut().cast());
    }
    existing()
}

#[inline(always)]
pub fn take(class: SizeClass) -> Option<Slot> {
    let bin = existing()?.bins.get(class.index())?;
    bin.slots.pop().inspect(|_| bin.room.update(|room| room + 1))
}

/// None if the heap cannot grow.
pub fn refill_and_take(class: SizeClass) -> Option<Slot> {
    let Some(cache) = wanted().filter(|_| batch(class) != 0) else {
        let list = FreeList::default();
        arena::lend(existing().map_or_else(arena::first, |cache| arena::choose(&cache.arena)), class, 1, &list)?;
        // Another thread may still have a cache, and must not free this unseen.
        return list.pop().inspect(|slot| {
            if checkers::diagnostics_watch_the_heap() {
                slot.slab().bypass_caches();
            }
        });
    };
    let bin = &cache.bins[class.index()];
    let lent = arena::lend(arena::choose(&cache.arena), class, batch(class), &bin.slots)?;
    bin.room.update(|room| room - lent);
    take(class)
}

/// False if there is no room.
///
/// # Safety
/// The slot was lent, is free, and nothing else has it.
#[inline(always)]
pub unsafe fn put(slot: Slot) -> bool {
    let bin = existing().and_then(|cache| cache.bins.get(slot.slab().bin()));
    let Some(bin) = bin.filter(|bin| bin.room.get() != 0) else { return false };
    bin.room.update(|room| room - 1);
    // SAFETY: the caller's promise.
    unsafe { bin.slots.push(slot) };
    true
}

/// # Safety
/// As for [`put`].
pub unsafe fn make_room_and_put(slot: Slot) {
    let class = slot.slab().size_class();
    // SAFETY: the caller's promise, which also holds for whatever is in a bin.
    unsafe {
        if let Some(bin) = wanted().map(|cache| &cache.bins[class.index()]).filter(|bin| bin.room.get() == 0) {
            arena::take_back((0..batch(class)).map_while(|_| bin.slots.pop()));
            bin.room.set(batch(class));
        }
        if !put(slot) && !arena::is_interrupted(slot.slab().arena()) {
            arena::take_back(std::iter::once(slot));
        }
    }
}

/// Ends this thread's cache.
pub fn give_back_all() {
    let Some(cache) = existing() else { return };
    let memory = thread::current().heap_cache.replace(std::ptr::null_mut());
    // SAFETY: the bins hold free slots, and the thread no longer has the cache, which came from `calloc`.
    unsafe {
        arena::take_back(cache.bins.iter().flat_map(|bin| std::iter::from_fn(|| bin.slots.pop())));
        libc::free(memory);
    }
}
