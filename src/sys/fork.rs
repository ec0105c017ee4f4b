//! Holds every runtime lock across `fork`, so that the child finds none taken.

use super::lock::{self, Mutex, RawLock};
use super::thread;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// User code under a stripe can take other stripes in any order, so no order is safe for taking
/// them all. After waiting this long for one, let go of the rest and start again. Each try waits
/// twice as long, since on a busy machine the holder may only be waiting for a CPU.
const FIRST_PATIENCE: Duration = Duration::from_millis(25);

pub trait LockSet: Sync {
    fn lock_at(&self, index: usize) -> Option<&RawLock>;
}

/// Several sets, one after another.
pub struct LockSets(pub &'static [&'static dyn LockSet]);

impl LockSet for LockSets {
    fn lock_at(&self, index: usize) -> Option<&RawLock> {
        self.0.iter().flat_map(|set| (0..).map_while(|index| set.lock_at(index))).nth(index)
    }
}

impl<T: Send> LockSet for Mutex<T> {
    fn lock_at(&self, index: usize) -> Option<&RawLock> {
        (index == 0).then(|| self.raw())
    }
}

impl<T: Send, const N: usize> LockSet for [Mutex<T>; N] {
    fn lock_at(&self, index: usize) -> Option<&RawLock> {
        self.get(index).map(Mutex::raw)
    }
}

pub struct AllLocks {
    sets: &'static [&'static dyn LockSet],
    are_held: AtomicBool,
}

impl AllLocks {
    /// `sets` lists the outermost first.
    pub const fn new(sets: &'static [&'static dyn LockSet]) -> Self {
        Self { sets, are_held: AtomicBool::new(false) }
    }

    fn iter(&self) -> impl Iterator<Item = &'static RawLock> {
        self.sets.iter().flat_map(|set| (0..).map_while(|index| set.lock_at(index)))
    }

    /// Takes nothing in a process with one thread, which has nobody to wait for.
    pub fn acquire(&self) {
        if thread::is_alone() {
            return;
        }
        let mut patience = FIRST_PATIENCE;
        while let Some(taken) = self.iter().position(|lock| !lock.acquire_for_fork(patience)) {
            // SAFETY: the locks before the one that failed were just acquired.
            self.iter().take(taken).for_each(|lock| unsafe { lock.release() });
            patience = patience.saturating_mul(2);
            std::thread::yield_now();
        }
        self.are_held.store(true, Relaxed);
    }

    /// # Safety
    /// This thread called [`Self::acquire`], perhaps in the parent process.
    pub unsafe fn release(&self) {
        // ORDERING: the flag is written and read under the locks.
        if self.are_held.swap(false, Relaxed) {
            // Another thread may be waiting to fork, and the child does not have that thread.
            lock::stop_standing_aside();
            // SAFETY: `acquire` took them all, and a forking thread keeps its identity in the child.
            self.iter().for_each(|lock| unsafe { lock.release() });
        }
    }
}
