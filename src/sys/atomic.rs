//! Atomic steps that cost less in a process with one thread, and still hold against its signal handlers.

use super::{likely, thread};
use crate::arch::machine;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{self, Relaxed};

/// Laid out so that the atomic instruction takes no branch.
#[inline(always)]
fn is_alone() -> bool {
    machine::IS_QUICKER_ALONE && !likely(!thread::is_alone())
}

/// Returns the old value.
#[inline(always)]
pub fn add_or_alone(word: &AtomicUsize, amount: usize, ordering: Ordering) -> usize {
    // SAFETY: just checked.
    if is_alone() { unsafe { machine::add_alone(word, amount) } } else { word.fetch_add(amount, ordering) }
}

/// Stores `new` if the word holds `old`, and otherwise gives what it holds.
#[inline(always)]
pub fn exchange_or_alone(word: &AtomicUsize, old: usize, new: usize, ordering: Ordering) -> Result<(), usize> {
    if !is_alone() {
        return word.compare_exchange(old, new, ordering, Relaxed).map(drop);
    }
    // SAFETY: just checked.
    let found = unsafe { machine::exchange_alone(word, old, new) };
    if found == old { Ok(()) } else { Err(found) }
}
