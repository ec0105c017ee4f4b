//! Locks and data spread over stripes by address, so that unrelated objects rarely meet.

use super::address_map::{AddressMap, scatter};
use super::fork::LockSet;
use super::lock::{Held, Rank, RawLock};
use std::cell::RefCell;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const STRIPES: usize = 128;

#[repr(C, align(64))]
pub struct Stripe<V, Extra> {
    lock: RawLock,
    entries: RefCell<AddressMap<V>>,
    is_in_use: AtomicBool,
    /// Reachable without the lock.
    pub extra: Extra,
}

// SAFETY: `entries` is reached only through a `StripeGuard`, which holds the lock.
unsafe impl<V: Send, Extra: Sync> Sync for Stripe<V, Extra> {}

/// What a stripe holds beside its entries.
pub trait StripeExtra: Sync {
    const EMPTY: Self;
}

impl StripeExtra for () {
    const EMPTY: Self = ();
}

/// Addresses within `SPAN` bytes share a stripe.
pub struct SideTable<V, const SPAN: usize, Extra = ()> {
    stripes: [Stripe<V, Extra>; STRIPES],
    /// Some stripe has been locked. Most programs never use most tables, and so never touch them.
    has_been_used: AtomicBool,
}

impl<V, const SPAN: usize, Extra: StripeExtra> SideTable<V, SPAN, Extra> {
    #[inline(always)]
    pub fn stripe_index(address: usize) -> usize {
        scatter(address / SPAN) >> (usize::BITS - STRIPES.ilog2())
    }

    pub const fn new() -> Self {
        Self {
            has_been_used: AtomicBool::new(false),
            stripes: [const {
                Stripe {
                    lock: RawLock::new(),
                    entries: RefCell::new(AddressMap::new()),
                    is_in_use: AtomicBool::new(false),
                    extra: Extra::EMPTY,
                }
            }; STRIPES],
        }
    }

    #[inline(always)]
    pub fn stripe(&self, address: usize) -> &Stripe<V, Extra> {
        &self.stripes[Self::stripe_index(address)]
    }

    #[inline(always)]
    pub fn lock(&self, address: usize) -> StripeGuard<'_, V, Extra> {
        if !self.has_been_used.load(Relaxed) {
            super::cold_path();
            self.has_been_used.store(true, Relaxed);
        }
        self.stripe(address).lock()
    }

    /// Visits every entry, a stripe at a time. `visit` must not run user code.
    pub fn for_each(&self, mut visit: impl FnMut(usize, &V)) {
        for stripe in &self.stripes {
            stripe.lock().entries(|entries| entries.iter().for_each(|(address, entry)| visit(address, entry)));
        }
    }

    /// Locks the stripes of two addresses, in an order that all threads agree on.
    #[inline]
    pub fn lock_both(&self, one: usize, other: usize) -> BothStripes<'_, V, Extra> {
        if Self::stripe_index(one) <= Self::stripe_index(other) {
            return (self.lock(one), self.lock(other));
        }
        let second = self.lock(other);
        (self.lock(one), second)
    }

    /// # Safety
    /// As for [`RawLock::break_open`], and no other thread exists.
    pub unsafe fn forget_borrows(&self) {
        for Stripe { entries, .. } in self.stripes.iter().filter(|stripe| stripe.entries.try_borrow_mut().is_err()) {
            // SAFETY: the caller's promise. The entries move to a fresh cell, and the old guard is never dropped.
            unsafe { ptr::from_ref(entries).cast_mut().write(RefCell::new(entries.as_ptr().read())) };
        }
    }

    pub fn any_is_mine(&self) -> bool {
        self.stripes.iter().any(|stripe| stripe.lock.is_mine())
    }

    /// False if `address` surely has no entry. Takes no lock.
    #[inline(always)]
    pub fn may_contain(&self, address: usize) -> bool {
        // ORDERING: the caller owns the object, so whatever gave it an entry happened before.
        self.has_been_used.load(Relaxed) && self.stripe(address).is_in_use.load(Relaxed)
    }

    pub fn contains(&self, address: usize) -> bool {
        self.may_contain(address) && self.lock(address).entries(|entries| entries.get(address).is_some())
    }
}

pub type BothStripes<'a, V, Extra> = (StripeGuard<'a, V, Extra>, StripeGuard<'a, V, Extra>);

impl<V, Extra> Stripe<V, Extra> {
    #[inline(always)]
    pub fn lock(&self) -> StripeGuard<'_, V, Extra> {
        StripeGuard { stripe: self, _held: self.lock.hold(Rank::SideTable) }
    }
}

pub struct StripeGuard<'a, V, Extra> {
    stripe: &'a Stripe<V, Extra>,
    _held: Held<'a>,
}

impl<V, Extra> StripeGuard<'_, V, Extra> {
    /// `change` must not run user code: the lock is re-entrant, but the entries are not.
    #[inline(always)]
    pub fn entries<R>(&self, change: impl FnOnce(&mut AddressMap<V>) -> R) -> R {
        let mut entries = self.stripe.entries.borrow_mut();
        let result = change(&mut entries);
        self.stripe.is_in_use.store(!entries.is_empty(), Relaxed);
        result
    }
}

impl<V: Send, const SPAN: usize, Extra: Sync> LockSet for SideTable<V, SPAN, Extra> {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        self.stripes.iter().for_each(|stripe| visit(&stripe.lock));
    }
}
