//! The runtime's one kind of lock, and the order in which its locks nest.
//!
//! Taking a free lock is one atomic instruction and releasing it is a plain store. The price is
//! that a release can miss a thread that is just going to sleep, so every sleep has a time limit.

pub(super) mod reservation;

use super::{fatal, thread, tsan};
use std::cell::{Cell, UnsafeCell};
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};
use std::time::Duration;

/// Lock order, outermost first. Debug builds check it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Stripes for properties, associations, weak references and monitors. They are re-entrant
    /// and nest among themselves, because a custom `-retain` or a C++ copy runs under them.
    SideTable,
    /// Classes, protocols, caches, slots and `+initialize` bookkeeping.
    Runtime,
    /// Selectors, images, block trampolines and the records of diagnostics. Only the next nests inside these.
    Leaf,
    /// The heap and the side counts.
    Memory,
}

const SPINS: u32 = 100;
const SHORTEST_SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(500);

// ORDERING: only a hint about who should go next.
static AWAITED_BY_FORK: AtomicPtr<RawLock> = AtomicPtr::new(std::ptr::null_mut());

pub(super) fn stop_standing_aside() {
    AWAITED_BY_FORK.store(std::ptr::null_mut(), Relaxed);
}

/// A re-entrant lock with no data. All zeroes is unlocked.
pub struct RawLock {
    owner: AtomicUsize,
    /// 1 if a thread may be asleep.
    has_sleepers: AtomicU32,
    /// Acquisitions beyond the first, and the [`reservation::MARKS`] of a borrowed lock.
    reentries: Cell<u32>,
}

// SAFETY: only the owner touches `reentries`.
unsafe impl Sync for RawLock {}

impl RawLock {
    pub const fn new() -> Self {
        Self { owner: AtomicUsize::new(0), has_sleepers: AtomicU32::new(0), reentries: Cell::new(0) }
    }

    #[inline(always)]
    pub fn is_mine(&self) -> bool {
        // ORDERING: only this thread stores its own id.
        self.owner.load(Relaxed) == thread::id()
    }

    /// Of a lock that this thread holds.
    #[inline(always)]
    pub(super) fn is_reentered(&self) -> bool {
        self.reentries.get() & !reservation::MARKS != 0
    }

    /// Whether [`Self::acquire_if_free`] would succeed just now.
    pub fn is_free(&self) -> bool {
        // ORDERING: the answer guards no data.
        self.owner.load(Relaxed) == 0
    }

    /// Takes the lock only if no thread, not even this one, has it.
    #[inline(always)]
    pub fn acquire_if_free(&self) -> bool {
        if thread::is_alone() {
            let is_free = self.owner.load(Acquire) == 0;
            if is_free {
                self.owner.store(thread::id(), Relaxed);
            }
            return is_free;
        }
        // ORDERING: Acquire pairs with the store in `release`.
        self.owner.compare_exchange(0, thread::id(), Acquire, Relaxed).inspect(|_| tsan::acquire(self)).is_ok()
    }

    #[inline(always)]
    pub fn try_acquire(&self) -> bool {
        self.acquire_if_free() || self.reenter()
    }

    #[inline(always)]
    pub fn acquire(&self) {
        if !self.acquire_if_free() {
            self.acquire_within(Duration::MAX);
        }
    }

    fn reenter(&self) -> bool {
        let is_mine = self.is_mine();
        if is_mine {
            self.reentries.set(self.reentries.get() + 1);
        }
        is_mine
    }

    /// Gives up after sleeping for about `patience`.
    #[cold]
    #[inline(never)]
    pub fn acquire_within(&self, mut patience: Duration) -> bool {
        if self.reenter() {
            return true;
        }
        for _ in 0..SPINS {
            if self.is_free() && self.acquire_if_free() {
                return true;
            }
            std::hint::spin_loop();
        }
        let (mut sleep, mut waited_for_fork) = (SHORTEST_SLEEP, Duration::ZERO);
        loop {
            // ORDERING: SeqCst puts the flag before the attempt. `release` has no such fence and
            // can miss a flag set this instant, so the sleep that follows setting it is short.
            // The flag stays set on success: the waker cleared it, and others may still sleep.
            if self.has_sleepers.swap(1, SeqCst) == 0 {
                sleep = SHORTEST_SLEEP;
            }
            if self.acquire_if_free() {
                return true;
            }
            if self.is_reserved() {
                if self.borrow(waited_for_fork) {
                    return true;
                }
                sleep = SHORTEST_SLEEP;
                waited_for_fork += sleep;
            }
            if sleep == LONGEST_SLEEP {
                reservation::stop_keeping_gate();
            }
            let Some(left) = patience.checked_sub(sleep) else { return false };
            patience = left;
            futex_wait(&self.has_sleepers, 1, Some(sleep));
            sleep = LONGEST_SLEEP.min(sleep * 4);
        }
    }

    /// # Safety
    /// This thread holds the lock.
    #[inline(always)]
    pub unsafe fn release(&self) {
        if self.reentries.get() != 0 {
            // SAFETY: the caller's promise.
            return unsafe { self.release_reentered_or_borrowed() };
        }
        tsan::release(self);
        // ORDERING: Release pairs with the Acquire in `acquire_if_free`.
        self.owner.store(0, Release);
        std::sync::atomic::compiler_fence(SeqCst);
        if self.has_sleepers.load(Relaxed) != 0 {
            self.wake_one();
        }
    }

    /// # Safety
    /// This thread holds the lock.
    #[cold]
    #[inline(never)]
    unsafe fn release_reentered_or_borrowed(&self) {
        if self.is_reentered() {
            return self.reentries.set(self.reentries.get() - 1);
        }
        // SAFETY: it is held once, so what is set are the marks of a borrower.
        unsafe { self.give_back() };
    }

    #[cold]
    #[inline(never)]
    fn wake_one(&self) {
        self.has_sleepers.store(0, Relaxed);
        futex_wake(&self.has_sleepers, 1);
        // Stand aside, or this thread could take the lock back before the forking one gets a CPU.
        for _ in 0..LONGEST_SLEEP.as_millis() {
            if !std::ptr::eq(AWAITED_BY_FORK.load(Relaxed), self) {
                break;
            }
            futex_wait(&AtomicU32::new(0), 0, Some(SHORTEST_SLEEP));
        }
    }

    /// As [`Self::acquire_within`], but ahead of other threads. A fork needs every lock, so it would
    /// never start if each were left to luck.
    pub(super) fn acquire_for_fork(&self, patience: Duration) -> bool {
        AWAITED_BY_FORK.store(std::ptr::from_ref(self).cast_mut(), Relaxed);
        let is_acquired = self.acquire_within(patience);
        stop_standing_aside();
        is_acquired
    }

    /// # Safety
    /// Its holder will never run again, and the caller accepts what that left half done.
    pub unsafe fn break_open(&self) {
        self.reentries.set(0);
        self.owner.store(0, Relaxed);
    }

    #[inline(always)]
    pub fn hold(&self, rank: Rank) -> Held<'_> {
        let order = OrderCheck::enter(rank);
        self.acquire();
        Held { lock: self, _order: order }
    }
}

/// Releases a [`RawLock`] when dropped, also on unwinding.
pub struct Held<'a> {
    lock: &'a RawLock,
    _order: OrderCheck,
}

impl Drop for Held<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: `hold` acquired the lock, and `OrderCheck` keeps the guard on its thread.
        unsafe { self.lock.release() };
    }
}

struct OrderCheck {
    #[cfg(debug_assertions)]
    rank: Rank,
    _not_send: std::marker::PhantomData<*const ()>,
}

#[cfg(debug_assertions)]
thread_local!(static HELD: std::cell::RefCell<[u16; 4]> = const { std::cell::RefCell::new([0; 4]) });

impl OrderCheck {
    #[inline(always)]
    fn enter(_rank: Rank) -> Self {
        #[cfg(debug_assertions)]
        HELD.with_borrow_mut(|held| {
            let forbidden = _rank.max(Rank::Runtime) as usize;
            assert!(held[forbidden..].iter().all(|&count| count == 0), "lock order: {_rank:?} taken too late");
            held[_rank as usize] += 1;
        });
        Self {
            #[cfg(debug_assertions)]
            rank: _rank,
            _not_send: std::marker::PhantomData,
        }
    }
}

#[cfg(debug_assertions)]
impl Drop for OrderCheck {
    fn drop(&mut self) {
        HELD.with_borrow_mut(|held| held[self.rank as usize] -= 1);
    }
}

/// Data behind a lock that is never re-entered: no user code runs under it.
pub struct Mutex<T> {
    raw: RawLock,
    rank: Rank,
    data: UnsafeCell<T>,
}

// SAFETY: `lock` lets one thread at a time reach the data.
unsafe impl<T: Send> Sync for Mutex<T> {}

impl<T> Mutex<T> {
    /// For the debugger scripts.
    pub const DATA: usize = std::mem::offset_of!(Self, data);

    pub const fn new(rank: Rank, data: T) -> Self {
        Self { raw: RawLock::new(), rank, data: UnsafeCell::new(data) }
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        MutexGuard { data: &self.data, _held: HeldOnce::new(&self.raw, self.rank) }
    }

    pub const fn raw(&self) -> &RawLock {
        &self.raw
    }
}

pub struct MutexGuard<'a, T> {
    data: &'a UnsafeCell<T>,
    _held: HeldOnce<'a>,
}

/// A mutex is on no fast path, so its many users share one copy of the code that takes and drops it.
struct HeldOnce<'a>(ManuallyDrop<(Held<'a>, tsan::Unchecked)>);

impl<'a> HeldOnce<'a> {
    #[inline(never)]
    fn new(lock: &'a RawLock, rank: Rank) -> Self {
        let held = lock.hold(rank);
        if lock.is_reentered() {
            fatal!("the runtime was called while this thread was inside it, perhaps from a signal handler");
        }
        Self(ManuallyDrop::new((held, tsan::Unchecked::begin())))
    }
}

impl Drop for HeldOnce<'_> {
    #[inline(never)]
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { ManuallyDrop::drop(&mut self.0) };
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: `Mutex::lock` makes one guard at a time.
        unsafe { &*self.data.get() }
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as in `deref`, and the guard is borrowed uniquely.
        unsafe { &mut *self.data.get() }
    }
}

/// Sleeps while `word` holds `expected`. May return early. Leaves `errno` alone, since a message
/// send or a property access must not disturb it.
pub fn futex_wait(word: &AtomicU32, expected: u32, limit: Option<Duration>) {
    #[cfg(feature = "loom")]
    if std::model::wait_while(word, expected) {
        return;
    }
    let limit =
        limit.map(|limit| libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos().into() });
    let limit = limit.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: the word, the time limit and this thread's errno are all valid for the call.
    unsafe {
        let errno = *libc::__errno_location();
        libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT | libc::FUTEX_PRIVATE_FLAG, expected, limit);
        *libc::__errno_location() = errno;
    }
}

pub fn futex_wake(word: &AtomicU32, threads: i32) {
    // SAFETY: waking uses only the word's address.
    unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE | libc::FUTEX_PRIVATE_FLAG, threads) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excludes_other_threads() {
        let counter = Mutex::new(Rank::Leaf, 0);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..20_000).for_each(|_| *counter.lock() += 1));
            }
        });
        assert_eq!(*counter.lock(), 160_000);
    }

    #[test]
    fn gives_up_on_a_lock_that_stays_held() {
        let lock = RawLock::new();
        let _outer = lock.hold(Rank::SideTable);
        drop(lock.hold(Rank::SideTable));
        let taken = std::thread::scope(|scope| scope.spawn(|| lock.acquire_within(SHORTEST_SLEEP)).join());
        assert!(!taken.unwrap());
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "lock order: Runtime taken too late")]
    fn refuses_the_wrong_order() {
        let (outer, inner) = (RawLock::new(), RawLock::new());
        let _inner = inner.hold(Rank::Leaf);
        let _outer = outer.hold(Rank::Runtime);
    }
}
