//! The word before a counted object.
//!
//! It holds the number of owners beyond the first, above three flags, so zeroed memory has one
//! owner. The last release makes it negative for a moment and then sets `DYING`; a weak load
//! refuses both states, so no object comes back to life.

use crate::model::events::{self, Event};
use crate::sys::{thread::is_alone, tsan};
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

/// The last owner is gone. Retains and releases still balance, but cannot end it again.
const DYING: isize = 1;
const WEAKLY_REFERENCED: isize = 2;
/// The count once overflowed, so the object is never freed.
const PINNED: isize = 4;
const FLAGS: isize = ONE - 1;
const ONE: isize = 8;

const LIMIT: isize = 1 << 62;
/// Where a pinned count is kept, as far from both ends as it can be.
const MIDDLE: isize = LIMIT / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Released {
    StillOwned,
    /// The caller must destroy the object.
    Last {
        has_weak_references: bool,
    },
    /// It had no owner left.
    TooOften,
}

#[repr(transparent)]
pub struct Count(AtomicIsize);

impl Count {
    /// What a count that is pinned reports.
    pub const MOST_OWNERS: usize = isize::MAX as usize;

    pub fn new() -> Self {
        Self(AtomicIsize::new(0))
    }

    /// For memory that no other thread can see yet.
    #[inline(always)]
    pub fn add_owner_before_sharing(&self) {
        self.0.store(self.0.load(Relaxed) + ONE, Relaxed);
    }

    /// Returns the old value.
    #[inline(always)]
    fn add(&self, amount: isize, ordering: std::sync::atomic::Ordering) -> isize {
        if is_alone() {
            let old = self.0.load(Relaxed);
            self.0.store(old + amount, Relaxed);
            return old;
        }
        self.0.fetch_add(amount, ordering)
    }

    /// Returns false if the object is dying.
    #[inline(always)]
    pub fn retain(&self) -> bool {
        // ORDERING: the caller already owns the object, so there is nothing to order.
        let old = self.add(ONE, Relaxed);
        old & (DYING | LIMIT) == 0 || self.retained_at_an_extreme(old)
    }

    /// A negative count has the `LIMIT` bit set too.
    #[cold]
    fn retained_at_an_extreme(&self, old: isize) -> bool {
        if old >= LIMIT {
            self.pin(old);
            return true;
        }
        // This raced with the last release and lifted the count back to zero, which must not pass
        // for a live object before the releasing thread sets the flag itself.
        self.0.fetch_or(DYING, Relaxed);
        let address = self.0.as_ptr().addr() + size_of::<Self>();
        events::raise(Event::UsedAfterLastRelease { address, operation: "retain" });
        false
    }

    fn pin(&self, old: isize) {
        self.0.store(MIDDLE | old & FLAGS | PINNED, Relaxed);
    }

    /// For a caller that does not own the object but keeps it from being freed.
    #[inline(always)]
    pub fn retain_unless_dying(&self) -> bool {
        self.change_unless_dying(|word| if word & LIMIT == 0 { word + ONE } else { word | PINNED })
    }

    /// Returns false, and does nothing, if the object is dying.
    #[inline]
    pub fn note_weak_reference(&self) -> bool {
        self.change_unless_dying(|word| word | WEAKLY_REFERENCED)
    }

    #[inline(always)]
    fn change_unless_dying(&self, change: impl Fn(isize) -> isize) -> bool {
        // ORDERING: the weak table's lock orders this against the object's destruction.
        let mut word = self.0.load(Relaxed);
        while !is_dying(word) {
            if is_alone() {
                self.0.store(change(word), Relaxed);
                return true;
            }
            match self.0.compare_exchange_weak(word, change(word), Relaxed, Relaxed) {
                Ok(_) => return true,
                Err(current) => word = current,
            }
        }
        false
    }

    /// Like [`Self::release`], with no atomic instruction for a sole owner. Only for an object
    /// whose weak references, the one way to gain an owner from nothing, would show in this word.
    #[inline(always)]
    pub fn release_maybe_sole(&self) -> Released {
        // ORDERING: Acquire pairs with the other owners' `release`.
        if self.0.load(Acquire) == 0 {
            self.0.store(DYING, Relaxed);
            return Released::Last { has_weak_references: false };
        }
        self.release()
    }

    /// Like [`Self::release`], and seen by ThreadSanitizer.
    #[inline(never)]
    pub fn release_in_full(&self) -> Released {
        tsan::release(self);
        let released = self.release();
        if released != Released::StillOwned {
            tsan::acquire(self);
        }
        released
    }

    #[inline(always)]
    fn release(&self) -> Released {
        // ORDERING: each release publishes its owner's writes, and the last acquires them all
        // before the object is destroyed.
        let old = self.add(-ONE, AcqRel);
        if old >= ONE { Released::StillOwned } else { self.released_from(old) }
    }

    #[inline]
    fn released_from(&self, old: isize) -> Released {
        if old & PINNED != 0 {
            self.pin(old);
            return Released::StillOwned;
        }
        // ORDERING: Release pairs with the fence of a weak load that this refuses.
        self.0.store(DYING, Release);
        if is_dying(old) {
            Released::TooOften
        } else {
            Released::Last { has_weak_references: old & WEAKLY_REFERENCED != 0 }
        }
    }

    /// Zero once the object is dying.
    pub fn owners(&self) -> usize {
        match self.0.load(Relaxed) {
            word if is_dying(word) => 0,
            word if word & PINNED != 0 => Self::MOST_OWNERS,
            word => (word / ONE) as usize + 1,
        }
    }

    /// For an object destroyed without a last release. Returns whether it has weak references.
    #[inline(always)]
    pub fn end(&self) -> bool {
        let old = self.0.load(Relaxed);
        // ORDERING: as in `released_from`.
        self.0.store(DYING, Release);
        old & WEAKLY_REFERENCED != 0
    }
}

#[inline(always)]
fn is_dying(word: isize) -> bool {
    word < 0 || word & DYING != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_last_release_ends_an_object() {
        let count = Count::new();
        assert!(count.retain() && count.note_weak_reference());
        assert_eq!(count.owners(), 2);
        assert_eq!(count.release_maybe_sole(), Released::StillOwned);
        assert_eq!(count.release_maybe_sole(), Released::Last { has_weak_references: true });
        assert!(!count.retain_unless_dying() && !count.retain());
        assert_eq!(count.release(), Released::StillOwned);
        assert_eq!(count.release(), Released::TooOften);
    }

    #[test]
    fn an_overflowing_count_saturates() {
        let count = Count(AtomicIsize::new(LIMIT - ONE));
        assert!(count.retain() && count.retain());
        assert_eq!(count.owners(), isize::MAX as usize);
        count.0.store(PINNED, Relaxed);
        assert_eq!(count.release_maybe_sole(), Released::StillOwned);
        assert_eq!(count.owners(), isize::MAX as usize);
    }
}
