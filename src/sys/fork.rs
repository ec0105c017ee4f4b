//! Keeps other threads out of the runtime while `fork` copies the process, so that the child finds no
//! lock taken. [`reservation`] says how the program's own handlers get by meanwhile.

use super::image::Image;
use super::lock::{self, Mutex, RawLock, reservation};
use super::thread;
use super::weak_import::weak_import;
use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// User code under a stripe can take other stripes in any order, so no order is safe for taking
/// them all. After waiting this long for one, let go of the rest and start again. Each try waits
/// twice as long, since on a busy machine the holder may only be waiting for a CPU.
const FIRST_PATIENCE: Duration = Duration::from_millis(25);

pub trait LockSet: Sync {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock));
}

/// Several sets, one after another.
pub struct LockSets(pub &'static [&'static dyn LockSet]);

impl LockSet for LockSets {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        self.0.iter().for_each(|set| set.for_each_lock(visit));
    }
}

impl<Set: LockSet, const N: usize> LockSet for [Set; N] {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        self.iter().for_each(|set| set.for_each_lock(visit));
    }
}

impl LockSet for RawLock {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        visit(self);
    }
}

impl<T: Send> LockSet for Mutex<T> {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        visit(self.raw());
    }
}

weak_import!(OBJC_GLIBC_MALLOC = __libc_malloc: unsafe extern "C" fn(usize) -> *mut c_void);
weak_import!(OBJC_GLIBC_VERSION = gnu_get_libc_version: unsafe extern "C" fn() -> *const c_void);

/// Finds out whose `malloc` the process has. Some replacements define glibc's inner name too.
pub fn start() {
    let malloc = (libc::malloc as *const ()).addr();
    let is_in_glibc = |version| Image::at(version as usize).is_some_and(|glibc| glibc.contains(malloc));
    let is_glibcs =
        OBJC_GLIBC_MALLOC.is_some_and(|inner| inner as usize == malloc) && OBJC_GLIBC_VERSION.is_none_or(is_in_glibc);
    reservation::MALLOC_IS_GLIBCS.store(is_glibcs, Relaxed);
}

/// None if the process has another `malloc`.
pub fn glibc_malloc() -> Option<unsafe extern "C" fn(usize) -> *mut c_void> {
    OBJC_GLIBC_MALLOC.filter(|_| reservation::MALLOC_IS_GLIBCS.load(Relaxed))
}

pub struct AllLocks {
    locks: LockSets,
    /// Held from one `fork` handler to the other, so that the locks are reserved for one thread.
    turn: RawLock,
}

impl AllLocks {
    /// `sets` lists the outermost first.
    pub const fn new(sets: &'static [&'static dyn LockSet]) -> Self {
        Self { locks: LockSets(sets), turn: RawLock::new() }
    }

    /// Skips those that an earlier fork lost.
    fn for_each(&self, mut visit: impl FnMut(&RawLock)) {
        self.locks.for_each_lock(&mut |lock| {
            if !lock.is_lost() {
                visit(lock);
            }
        });
    }

    /// Does nothing in a process with one thread, which has nobody to wait for.
    pub fn reserve(&self) {
        if thread::is_alone() {
            return;
        }
        if self.turn.is_mine() {
            // A signal handler is forking during this thread's own fork.
            return self.turn.acquire();
        }
        let mut is_inside_runtime = false;
        self.for_each(|lock| is_inside_runtime |= lock.is_mine());
        if is_inside_runtime {
            return self.reserve_what_can_be();
        }
        self.turn.acquire();
        let mut patience = FIRST_PATIENCE;
        while !self.acquire_all(patience) {
            patience = patience.saturating_mul(2);
            std::thread::yield_now();
        }
        reservation::begin();
        // SAFETY: this thread had none of them, and has now taken each once.
        self.for_each(|lock| unsafe { lock.reserve() });
    }

    /// Takes all or none.
    fn acquire_all(&self, patience: Duration) -> bool {
        let mut has_all = true;
        self.for_each(|lock| has_all = has_all && lock.acquire_for_fork(patience));
        if !has_all {
            self.for_each(|lock| {
                if lock.is_mine() {
                    // SAFETY: this thread holds it.
                    unsafe { lock.release() };
                }
            });
        }
        has_all
    }

    /// For a fork from a signal handler that interrupted the runtime, or from user code under a stripe.
    /// Other threads may be waiting for this one's locks, so it cannot wait long for theirs.
    fn reserve_what_can_be(&self) {
        if !self.turn.acquire_within(FIRST_PATIENCE) {
            return;
        }
        reservation::begin();
        let mut patience = FIRST_PATIENCE;
        self.for_each(|lock| {
            if lock.is_mine() {
                return;
            }
            if lock.acquire_for_fork(patience) {
                // SAFETY: it was not this thread's, and has now been taken once.
                unsafe { lock.reserve() };
            } else {
                patience = Duration::ZERO;
            }
        });
    }

    /// Follows [`Self::reserve`] in the parent.
    pub fn end_reservation(&self) {
        if !self.turn.is_mine() {
            return;
        }
        if !self.turn.is_reentered() {
            reservation::end();
            self.for_each(RawLock::end_reservation);
        }
        // SAFETY: this thread holds it.
        unsafe { self.turn.release() };
    }

    /// Follows [`Self::reserve`] in the child, where the forking thread keeps its identity.
    pub fn end_reservation_in_child(&self) {
        if thread::is_alone() && !self.turn.is_mine() {
            return;
        }
        // Another thread may have been forking too.
        lock::stop_standing_aside();
        reservation::end();
        self.turn.free_if_lost();
        self.for_each(RawLock::mark_if_lost);
        self.end_reservation();
    }
}
