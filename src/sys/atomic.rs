//! Atomic steps that cost less in a process with one thread.
//!
//! On x86_64 one instruction without the `lock` prefix is still atomic for the thread's own signal
//! handlers. No other CPU has such a form. The locked one is laid out to take no branch.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{self, Relaxed};

/// Returns the old value.
#[inline(always)]
pub fn add_or_alone(word: &AtomicUsize, amount: usize, ordering: Ordering) -> usize {
    #[cfg(target_arch = "x86_64")]
    if !super::likely(!super::thread::is_alone()) {
        let old;
        // SAFETY: it changes only the word, which no other thread exists to touch.
        unsafe { std::arch::asm!("xadd [{}], {}", in(reg) word.as_ptr(), inout(reg) amount => old, options(nostack)) };
        return old;
    }
    word.fetch_add(amount, ordering)
}

/// Stores `new` if the word holds `old`, and otherwise gives what it holds.
#[inline(always)]
pub fn exchange_or_alone(word: &AtomicUsize, old: usize, new: usize, ordering: Ordering) -> Result<(), usize> {
    #[cfg(target_arch = "x86_64")]
    if !super::likely(!super::thread::is_alone()) {
        let found;
        // SAFETY: as in `add_or_alone`.
        unsafe {
            std::arch::asm!(
                "cmpxchg [{}], {}", in(reg) word.as_ptr(), in(reg) new, inout("rax") old => found, options(nostack),
            );
        }
        return if found == old { Ok(()) } else { Err(found) };
    }
    word.compare_exchange(old, new, ordering, Relaxed).map(drop)
}
