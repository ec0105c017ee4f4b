//! A reference count: the word before an object on the runtime's heap, or one in a side record.
//!
//! From the top, the word holds a [`Generation`], the number of owners, and five flags. The word
//! outlives its object. A weak reference names a word and one of its generations, so that it can
//! gain an owner with one compare-and-swap, which fails if the object is dying or long gone.

use crate::sys::atomic::{add_or_alone, exchange_or_alone};
use crate::sys::debugger::describe;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

/// The object has begun to end. Retains and releases still balance, but cannot end it again.
pub const DYING: usize = 1;
/// Some weak reference names this generation.
const WEAKLY_REFERENCED: usize = 2;
/// Only before an object: weak references reach it through a side record too.
const HAS_SIDE_RECORD: usize = 4;
/// The count once overflowed, so the object is never freed.
const PINNED: usize = 8;
pub const FREED: usize = 16;

pub const ONE: usize = 32;
pub const OWNERS: usize = Generation::STEP - ONE;
/// The top bit of the number of owners.
pub const OVERFLOWED: usize = Generation::STEP / 2;

/// Tells one object that has used a count word from those before and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Generation(usize);

impl Generation {
    /// Below this bit, a word that holds a generation is free for other use.
    pub const STEP: usize = 1 << 38;
    /// Set in every generation, and never both in an address: x86_64 keeps bit 63 for the kernel,
    /// and aarch64 bit 55. So a zeroed word has no generation either.
    pub const MARKS: usize = 1 << 63 | 1 << 55;
    pub const FIRST: Self = Self(Self::MARKS);
    pub const HALF_SPENT: Self = Self(Self::MARKS | 1 << 62);
    /// A word that reaches this is never used again, so that no old reference comes true.
    pub const SPENT: Self = Self::of(usize::MAX);

    #[inline(always)]
    pub const fn of(word: usize) -> Self {
        Self(word & !(Self::STEP - 1))
    }

    #[inline(always)]
    pub fn bits(self) -> usize {
        self.0
    }

    /// The addition carries through the lower mark.
    #[inline(always)]
    fn next(self) -> Self {
        Self::of(self.0.saturating_add(Self::STEP) | Self::MARKS)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Released {
    StillOwned,
    /// The caller must destroy the object.
    Last,
    /// It had no owner left.
    TooOften,
}

/// What a count held at one moment.
#[derive(Clone, Copy)]
pub struct State(usize);

impl State {
    /// What is reported for an object that is never freed.
    pub const MOST_OWNERS: usize = isize::MAX as usize;
    pub const BLANK: Self = Self(Generation::FIRST.0 | ONE);

    #[inline(always)]
    pub fn generation(self) -> Generation {
        Generation::of(self.0)
    }

    #[inline(always)]
    pub fn is_dying(self) -> bool {
        self.0 & DYING != 0
    }

    #[inline(always)]
    pub fn is_freed(self) -> bool {
        self.0 & FREED != 0
    }

    #[inline(always)]
    pub fn has_side_record(self) -> bool {
        self.0 & HAS_SIDE_RECORD != 0
    }

    pub fn is_weakly_referenced(self) -> bool {
        self.0 & WEAKLY_REFERENCED != 0
    }

    /// One owner and nothing else to know, as for a new object.
    #[inline(always)]
    pub fn is_blank(self) -> bool {
        self.0 % Generation::STEP == ONE
    }

    /// The last release takes the last owner a moment before it sets `DYING`.
    #[inline(always)]
    fn is_alive(self) -> bool {
        !self.is_dying() && self.0 & OWNERS != 0
    }

    /// Zero once the object is dying.
    pub fn owners(self) -> usize {
        match self.0 {
            _ if self.is_dying() => 0,
            word if word & PINNED != 0 => Self::MOST_OWNERS,
            word => (word & OWNERS) / ONE,
        }
    }

    /// The generation for the word's next object.
    #[inline(always)]
    fn successor(self) -> Generation {
        if self.0 & WEAKLY_REFERENCED == 0 { self.generation() } else { self.generation().next() }
    }
}

#[repr(transparent)]
pub struct Count(AtomicUsize);

describe!(count {
    dying: DYING,
    freed: FREED,
    owners: OWNERS,
    generation_step: Generation::STEP,
    marks: Generation::MARKS
});

impl Count {
    /// A word that no object is using.
    pub fn unused(generation: Generation) -> Self {
        Self(AtomicUsize::new(generation.0 | DYING | FREED))
    }

    /// Makes this word [`Self::unused`].
    ///
    /// # Safety
    /// No object is using it, and every weak reference to it names a generation below this one.
    #[inline(always)]
    pub unsafe fn reset(&self, generation: Generation) {
        // ORDERING: Release pairs with the fence of a weak load that this refuses.
        self.0.store(generation.0 | DYING | FREED, Release);
    }

    #[inline(always)]
    pub fn state(&self) -> State {
        State(self.0.load(Relaxed))
    }

    /// Gives the word to a new object, with one owner.
    ///
    /// # Safety
    /// The word is unused, and the caller alone may hand it out.
    #[inline(always)]
    pub unsafe fn begin(&self) {
        // ORDERING: as in `reset`.
        self.0.store(self.state().generation().0 | ONE, Release);
    }

    /// For an object that no other thread can see yet.
    #[inline(always)]
    pub fn add_owner_before_sharing(&self) {
        self.0.store(self.0.load(Relaxed) + ONE, Relaxed);
    }

    /// Returns false if the object has been freed.
    #[inline(always)]
    pub fn retain(&self) -> bool {
        // ORDERING: the caller already owns the object, so there is nothing to order.
        let old = add_or_alone(&self.0, ONE, Relaxed);
        old & (FREED | OVERFLOWED) == 0 || self.retained_at_an_extreme(State(old))
    }

    #[cold]
    fn retained_at_an_extreme(&self, old: State) -> bool {
        if old.is_freed() {
            self.0.fetch_sub(ONE, Relaxed);
        } else {
            self.pin();
        }
        !old.is_freed()
    }

    /// Puts the number of owners as far from both ends as it can be.
    #[cold]
    fn pin(&self) {
        let _ = self.0.fetch_update(Relaxed, Relaxed, |word| Some(word & !OWNERS | OVERFLOWED >> 1 | PINNED));
    }

    /// Adds an owner, unless the word has left `generation` or its object is dying.
    #[inline(always)]
    pub fn retain_if_alive(&self, generation: Generation) -> bool {
        let old = self.change_if(|state| state.generation() == generation && state.is_alive(), |word| word + ONE);
        old.is_some_and(|old| old.0 & OVERFLOWED == 0 || self.retained_at_an_extreme(old))
    }

    /// The generation for a weak reference to name. None if the object is dying, or has been revived
    /// so often that no generation is left.
    #[inline(always)]
    pub fn note_weak_reference(&self) -> Option<Generation> {
        self.note(WEAKLY_REFERENCED).filter(|&generation| generation != Generation::SPENT)
    }

    /// None if the object is dying.
    pub fn note_side_record(&self) -> Option<Generation> {
        self.note(HAS_SIDE_RECORD)
    }

    #[inline(always)]
    fn note(&self, flag: usize) -> Option<Generation> {
        let state = self.state();
        if state.0 & flag != 0 {
            return state.is_alive().then(|| state.generation());
        }
        self.change_if(State::is_alive, |word| word | flag).map(State::generation)
    }

    /// Returns the old state, if `allows` it.
    #[inline(always)]
    fn change_if(&self, allows: impl Fn(State) -> bool, change: impl Fn(usize) -> usize) -> Option<State> {
        let mut word = self.0.load(Relaxed);
        while allows(State(word)) {
            // ORDERING: the release half stands for that of `release`, where this drops an owner.
            match exchange_or_alone(&self.0, word, change(word), AcqRel) {
                Ok(()) => return Some(State(word)),
                Err(current) => word = current,
            }
        }
        None
    }

    #[inline(always)]
    pub fn release(&self) -> Released {
        // Only a weak load can make an owner out of nothing, so a sole owner without a weak reference
        // has no rival. That includes `_objc_rootTryRetain`, which Apple's runtime allows only there.
        // ORDERING: Acquire pairs with the other owners' additions below.
        let word = self.0.load(Acquire);
        if State(word).is_blank() {
            self.0.store(word - ONE + DYING, Relaxed);
            return Released::Last;
        }
        // ORDERING: each release publishes its owner's writes, and the last acquires them all
        // before the object is destroyed.
        let old = add_or_alone(&self.0, ONE.wrapping_neg(), AcqRel);
        if old & OWNERS > ONE { Released::StillOwned } else { self.released_from(old) }
    }

    #[inline(always)]
    fn released_from(&self, old: usize) -> Released {
        if old & (OWNERS | DYING | PINNED) != ONE {
            return self.released_unusually(old);
        }
        // With no owner, nothing else changes the word. ORDERING: as in `reset`.
        self.0.store(old - ONE + DYING, Release);
        Released::Last
    }

    #[cold]
    fn released_unusually(&self, old: usize) -> Released {
        if old & OWNERS == 0 {
            self.0.fetch_add(ONE, Relaxed);
            return Released::TooOften;
        }
        if old & PINNED != 0 {
            self.pin();
        }
        Released::StillOwned
    }

    /// Returns false, and does nothing, if that would end the object.
    pub fn release_unless_last(&self) -> bool {
        let leaves_it = |state: State| state.0 & OWNERS > ONE || state.is_dying() && state.0 & OWNERS != 0;
        self.change_if(leaves_it, |word| word - ONE).is_some()
    }

    /// Marks the object as dying, however many owners it has. Returns the old state.
    #[inline(always)]
    pub fn mark_dying(&self) -> State {
        let state = self.state();
        // ORDERING: as in `release`, whose place this takes for a class that keeps its own count.
        if state.is_dying() { state } else { State(self.0.fetch_or(DYING, AcqRel)) }
    }

    /// Makes sure that no later object of this word has the same generation.
    pub fn reserve_generation(&self) {
        self.0.fetch_or(WEAKLY_REFERENCED, Relaxed);
    }

    /// Makes a dying object an ordinary one again, which no weak reference names. `before` is its
    /// state before it was marked, or after its last release, which is then undone.
    pub fn revive(&self, before: State) {
        let (generation, restored) = (before.generation(), if before.0 & OWNERS == 0 { ONE } else { 0 });
        let is_that_object = |state: State| state.generation() == generation && state.is_dying() && !state.is_freed();
        self.change_if(is_that_object, |word| generation.next().0 | ((word & (OWNERS | PINNED)) + restored));
    }

    /// Ends the object's use of the word. Returns the generation that the next object will get.
    ///
    /// # Safety
    /// Nothing uses the object any more.
    #[inline(always)]
    pub unsafe fn end(&self) -> Generation {
        let successor = self.state().successor();
        // SAFETY: the caller's promise, and the successor is past any generation that was named.
        unsafe { self.reset(successor) };
        successor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_count() -> Count {
        Count(AtomicUsize::new(State::BLANK.0))
    }

    #[test]
    fn only_the_last_release_ends_an_object() {
        let count = new_count();
        let generation = count.note_weak_reference().unwrap();
        assert!(count.retain_if_alive(generation));
        assert_eq!(count.state().owners(), 2);
        assert_eq!([count.release(), count.release()], [Released::StillOwned, Released::Last]);
        assert!(!count.retain_if_alive(generation) && count.note_weak_reference().is_none() && count.retain());
        assert_eq!([count.release(), count.release()], [Released::StillOwned, Released::TooOften]);
        assert_eq!(count.state().generation(), generation);
    }

    #[test]
    fn a_weak_reference_does_not_reach_the_next_object() {
        let count = new_count();
        let generation = count.note_weak_reference().unwrap();
        // SAFETY: the word counts for no real object.
        unsafe {
            count.end();
            count.begin();
        }
        assert!(!count.retain_if_alive(generation));
    }

    #[test]
    fn an_object_can_be_revived_after_the_last_generation() {
        let last = Generation::of(usize::MAX - Generation::STEP);
        let count = Count(AtomicUsize::new(last.0 | ONE));
        assert_eq!(count.note_weak_reference(), Some(last));
        for _ in 0..2 {
            assert_eq!(count.release(), Released::Last);
            count.revive(count.state());
            assert_eq!(count.state().owners(), 1);
            assert!(!count.retain_if_alive(last) && count.note_weak_reference().is_none());
        }
    }

    #[test]
    fn generations_rise_until_they_are_spent() {
        let mut generation = Generation::FIRST;
        for _ in 1..1 << 24 {
            assert!(generation.next() > generation && generation.0 & Generation::MARKS == Generation::MARKS);
            generation = generation.next();
        }
        assert_eq!([generation, generation.next()], [Generation::SPENT; 2]);
    }

    #[test]
    fn an_overflowing_count_saturates() {
        let count = Count(AtomicUsize::new(Generation::MARKS | (OVERFLOWED - ONE)));
        assert!(count.retain() && count.retain());
        assert_eq!(count.state().owners(), State::MOST_OWNERS);
        count.0.store(Generation::MARKS | PINNED | ONE, Relaxed);
        assert_eq!(count.release(), Released::StillOwned);
        assert_eq!(count.state().owners(), State::MOST_OWNERS);
    }
}
