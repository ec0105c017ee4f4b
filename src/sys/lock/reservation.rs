//! Locks that a `fork` has reserved, and lending them until the process is copied.
//!
//! `fork` handlers that were registered before the runtime's run inside its pair, so they must not
//! find its locks held. They may call the runtime, or wait for a mutex whose holder is calling it. So
//! once the forking thread has every lock, it marks each as *reserved*: nobody is using its data, and
//! it can be *borrowed* for one critical section at a time.
//!
//! - The forking thread borrows at once, since it cannot fork in the middle of its own section.
//! - Another thread borrows only after the fork has stalled, and behind a gate: glibc's lock on its
//!   list of streams, which `fork` takes after the last handler and holds while it copies the process.
//!
//! Holding the gate for the whole section keeps the copy out of it. That is safe only with glibc's
//! `malloc`, which `fork` locks after the gate. Another allocator's handler may lock it before, and a
//! borrower that allocated would then stop the fork for good. There the gate only guards the start of
//! a section. If the copy falls within one, the child finds that lock *lost*, and stops if it needs it.
//!
//! A thread that forks from inside the runtime holds locks while it waits at the gate. So a borrower
//! that waits long for another lock [opens the gate](stop_keeping_gate), at the same risk to the child.

use super::{RawLock, futex_wake};
use crate::sys::weak_import::weak_import;
use crate::sys::{fatal, thread, tsan};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

/// Owners that are no thread.
const RESERVED: usize = 1;
const LOST: usize = 2;

/// Bits of [`RawLock::reentries`], which send the last release to [`RawLock::give_back`].
const BORROWED: u32 = 1 << 31;
const HOLDS_GATE: u32 = 1 << 30;
pub(super) const MARKS: u32 = BORROWED | HOLDS_GATE;

/// How long a thread waits before it borrows. It waits longer where the child could lose the lock.
const STALL: Duration = Duration::from_millis(5);
const STALL_WITH_RISK: Duration = Duration::from_millis(80);

weak_import!(OBJC_CLOSE_GATE = _IO_list_lock: extern "C" fn());
weak_import!(OBJC_OPEN_GATE = _IO_list_unlock: extern "C" fn());

/// The thread that the locks are reserved for, or zero. Then a lock that is still marked is free.
static FORKING_THREAD: AtomicUsize = AtomicUsize::new(0);
// ORDERING: a hint that saves each further borrower the wait.
static HAS_STALLED: AtomicBool = AtomicBool::new(false);
// ORDERING: set once, at start-up. False is safe whatever the allocator.
pub static MALLOC_IS_GLIBCS: AtomicBool = AtomicBool::new(false);

/// The borrower that keeps the gate closed, or zero, and for how many locks it does.
// ORDERING: both are written behind the gate, and only this thread stores its own id.
static GATE_KEEPER: AtomicUsize = AtomicUsize::new(0);
static GATE_DEPTH: AtomicUsize = AtomicUsize::new(0);

/// Undoes one closing of the gate. Returns false if this thread does not keep it.
fn open_kept_gate() -> bool {
    let is_keeper = GATE_KEEPER.load(Relaxed) == thread::id();
    if is_keeper {
        if GATE_DEPTH.fetch_sub(1, Relaxed) == 1 {
            GATE_KEEPER.store(0, Relaxed);
        }
        OBJC_OPEN_GATE.inspect(|open| open());
    }
    is_keeper
}

/// Lets a fork go ahead although this thread has borrowed locks.
pub(super) fn stop_keeping_gate() {
    while open_kept_gate() {}
}

/// Call before [`RawLock::reserve`].
pub fn begin() {
    HAS_STALLED.store(false, Relaxed);
    // ORDERING: published by the Release in `reserve`.
    FORKING_THREAD.store(thread::id(), Relaxed);
}

/// Call before [`RawLock::end_reservation`].
pub fn end() {
    // ORDERING: a thread that misses this only waits, or borrows, once more.
    FORKING_THREAD.store(0, Relaxed);
}

impl RawLock {
    /// # Safety
    /// This thread holds the lock, once.
    pub unsafe fn reserve(&self) {
        // SAFETY: the caller's promise.
        unsafe { self.leave_as(RESERVED) };
    }

    /// # Safety
    /// This thread holds the lock, once.
    unsafe fn leave_as(&self, owner: usize) {
        let marks = self.reentries.replace(0);
        tsan::release(self);
        // ORDERING: Release pairs with the Acquire in `borrow` and `acquire_if_free`.
        self.owner.store(owner, Release);
        if marks & HOLDS_GATE != 0 {
            open_kept_gate();
        }
        self.wake_all();
    }

    /// A lock that is borrowed just now is freed by whoever takes it next.
    pub fn end_reservation(&self) {
        // ORDERING: a read-modify-write passes on the Release in `leave_as`.
        _ = self.owner.compare_exchange(RESERVED, 0, Relaxed, Relaxed);
        self.wake_all();
    }

    /// In a forked child, gives up on a lock that another thread had.
    pub fn mark_if_lost(&self) {
        // ORDERING: the child has one thread.
        if ![0, RESERVED, thread::id()].contains(&self.owner.load(Relaxed)) {
            self.owner.store(LOST, Relaxed);
        }
    }

    /// In a forked child, frees a lock that guards no data and that another thread had.
    pub fn free_if_lost(&self) {
        if !self.is_mine() {
            self.reentries.set(0);
            // ORDERING: the child has one thread.
            self.owner.store(0, Relaxed);
        }
    }

    fn wake_all(&self) {
        // ORDERING: as in `release`, a sleeper that this misses wakes by its time limit.
        if self.has_sleepers.load(Relaxed) != 0 {
            self.has_sleepers.store(0, Relaxed);
            futex_wake(&self.has_sleepers, i32::MAX);
        }
    }

    pub fn is_lost(&self) -> bool {
        // ORDERING: set while the process has one thread, and for good.
        self.owner.load(Relaxed) == LOST
    }

    /// Stops the program if the lock is lost.
    pub(super) fn is_reserved(&self) -> bool {
        if self.is_lost() {
            fatal!("another thread was inside the runtime when the process forked, so the child cannot use it");
        }
        // ORDERING: only a hint; `borrow` decides.
        self.owner.load(Relaxed) == RESERVED
    }

    /// Takes a reserved lock, if this thread may after it has `waited` for the fork.
    pub(super) fn borrow(&self, waited: Duration) -> bool {
        let forking = FORKING_THREAD.load(Relaxed);
        let needs_gate = forking != 0 && forking != thread::id();
        let keeps_gate = needs_gate && MALLOC_IS_GLIBCS.load(Relaxed);
        if needs_gate {
            let stall = if keeps_gate { STALL } else { STALL_WITH_RISK };
            if waited < stall && !HAS_STALLED.load(Relaxed) {
                return false;
            }
            HAS_STALLED.store(true, Relaxed);
            OBJC_CLOSE_GATE.inspect(|close| close());
        }
        // ORDERING: Acquire pairs with `leave_as`, so the load below sees the fork that reserved the lock.
        let is_taken = self.owner.compare_exchange(RESERVED, thread::id(), Acquire, Relaxed).is_ok();
        if needs_gate && !(is_taken && keeps_gate) {
            OBJC_OPEN_GATE.inspect(|open| open());
        }
        if !is_taken {
            return false;
        }
        tsan::acquire(self);
        if keeps_gate {
            GATE_KEEPER.store(thread::id(), Relaxed);
            GATE_DEPTH.fetch_add(1, Relaxed);
        }
        self.reentries.set(if keeps_gate { MARKS } else { BORROWED });
        // Another thread's fork may have begun since the gate was found needless.
        let is_allowed = needs_gate || [0, thread::id()].contains(&FORKING_THREAD.load(Relaxed));
        if !is_allowed {
            // SAFETY: it was just borrowed.
            unsafe { self.give_back() };
        }
        is_allowed
    }

    /// # Safety
    /// This thread has borrowed the lock, and holds it once.
    pub(super) unsafe fn give_back(&self) {
        // ORDERING: a stale value leaves the lock marked, which the next thread to take it undoes.
        let owner = if FORKING_THREAD.load(Relaxed) == 0 { 0 } else { RESERVED };
        // SAFETY: the caller's promise.
        unsafe { self.leave_as(owner) };
    }
}
