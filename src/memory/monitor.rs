//! `@synchronized`: a re-entrant lock for every object, which exists only while it is in use.
//!
//! Each stripe has one resident lock, lent to whichever object last needed it; entering it again
//! for the same object skips the stripe's own lock. Objects that find it busy get a lock in the
//! stripe's entries. An object never has both.

use crate::model::Object;
use crate::sys::lock::RawLock;
use crate::sys::side_table::{SideTable, StripeExtra};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Resident {
    lock: RawLock,
    /// ORDERING: changed only by a thread that holds both this lock and the stripe's, so either
    /// makes a read exact.
    object: AtomicUsize,
    /// Threads waiting for the lock, which keep it from being lent to another object.
    /// ORDERING: raised under the stripe's lock, lowered by the holder of this one.
    waiters: AtomicUsize,
}

impl StripeExtra for Resident {
    #[allow(clippy::declare_interior_mutable_const, reason = "each stripe is to get a copy")]
    const EMPTY: Self = Self { lock: RawLock::new(), object: AtomicUsize::new(0), waiters: AtomicUsize::new(0) };
}

pub struct Guest {
    /// Boxed, since threads use it outside the stripe's lock while entries move.
    lock: Box<RawLock>,
    /// Entries that have not yet exited, and waiters.
    users: usize,
}

impl Guest {
    fn unused() -> Self {
        Self { lock: Box::new(RawLock::new()), users: 0 }
    }
}

pub static MONITORS: SideTable<Guest, 1, Resident> = SideTable::new();

#[inline(always)]
pub fn enter(object: Object) {
    let resident = &MONITORS.stripe(object.address()).extra;
    let is_resident = || resident.object.load(Relaxed) == object.address();
    if is_resident() && resident.lock.try_acquire() {
        if is_resident() {
            return;
        }
        // SAFETY: just acquired.
        unsafe { resident.lock.release() };
    }
    enter_through_stripe(object.address(), resident);
}

#[inline(never)]
fn enter_through_stripe(address: usize, resident: &Resident) {
    let stripe = MONITORS.lock(address);
    if resident.object.load(Relaxed) == address {
        resident.waiters.fetch_add(1, Relaxed);
        drop(stripe);
        resident.lock.acquire();
        resident.waiters.fetch_sub(1, Relaxed);
        return;
    }
    let is_guest = stripe.entries(|guests| guests.get(address).is_some());
    if !is_guest && resident.waiters.load(Relaxed) == 0 && resident.lock.acquire_if_free() {
        return resident.object.store(address, Relaxed);
    }
    let lock = stripe.entries(|guests| {
        let guest = guests.get_or_insert_with(address, Guest::unused);
        guest.users += 1;
        NonNull::from(&*guest.lock)
    });
    drop(stripe);
    // SAFETY: the guest stays until this thread, one of its users, exits.
    unsafe { lock.as_ref() }.acquire();
}

/// Enters unless another thread has.
pub fn try_enter(object: Object) -> bool {
    let address = object.address();
    let resident = &MONITORS.stripe(address).extra;
    let stripe = MONITORS.lock(address);
    if resident.object.load(Relaxed) == address {
        return resident.lock.try_acquire();
    }
    // A new guest's lock is free, so no guest is left without a user.
    stripe.entries(|guests| {
        let guest = guests.get_or_insert_with(address, Guest::unused);
        let is_entered = guest.lock.try_acquire();
        guest.users += usize::from(is_entered);
        is_entered
    })
}

/// Returns false if this thread has not entered.
#[inline(always)]
pub fn exit(object: Object) -> bool {
    let resident = &MONITORS.stripe(object.address()).extra;
    if resident.lock.is_mine() && resident.object.load(Relaxed) == object.address() {
        // SAFETY: just checked.
        unsafe { resident.lock.release() };
        return true;
    }
    exit_guest(object.address())
}

#[inline(never)]
fn exit_guest(address: usize) -> bool {
    MONITORS.lock(address).entries(|guests| {
        let Some(guest) = guests.get(address).filter(|guest| guest.lock.is_mine()) else { return false };
        // SAFETY: just checked.
        unsafe { guest.lock.release() };
        guest.users -= 1;
        if guest.users == 0 {
            guests.remove(address);
        }
        true
    })
}
