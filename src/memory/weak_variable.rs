//! What a weak variable holds.
//!
//! For an object that can end, that is a [`Reference`] and not an address. The runtime therefore
//! keeps no list of the variables, which GNUstep's collections move and free unannounced.

use super::count::Generation;
use super::heap::Slot;
use super::side_count::RecordNumber;
use crate::model::object::{TAG_MASK, Variable};
use crate::model::{Id, Object};
use crate::sys::debugger::describe;
use crate::sys::{atomic::exchange_or_alone, thread};
use std::ptr;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release, SeqCst};

// From the top: the generation, whether the count is in a side record, its number, and zeroes where
// a tagged pointer has its tag.
const IN_SIDE_RECORD: usize = Generation::STEP / 2;
const NUMBER_STEP: usize = TAG_MASK + 1;

const _: () = assert!(Slot::NUMBERS <= IN_SIDE_RECORD / NUMBER_STEP);
const _: () = assert!(RecordNumber::COUNT <= IN_SIDE_RECORD / NUMBER_STEP);

describe!(weak { in_side_record: IN_SIDE_RECORD, number_step: NUMBER_STEP });

/// Names a count word, and the generation in which that word belongs to the object.
#[derive(Clone, Copy)]
pub enum Reference {
    /// Nil, a tagged pointer, or an object that never ends.
    Direct(Id),
    Header(Slot, Generation),
    Side(RecordNumber, Generation),
}

/// A [`Reference`] in one word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Content(usize);

impl Content {
    pub const NIL: Self = Self(0);

    #[inline(always)]
    pub fn of(reference: Reference) -> Self {
        Self(match reference {
            Reference::Direct(object) => object.map_or(0, |object| object.as_ptr().expose_provenance()),
            Reference::Header(slot, generation) => generation.bits() | (slot.number() * NUMBER_STEP),
            Reference::Side(record, generation) => generation.bits() | IN_SIDE_RECORD | (record.0 * NUMBER_STEP),
        })
    }

    #[inline(always)]
    pub fn reference(self) -> Reference {
        let (number, generation) = (self.0 % IN_SIDE_RECORD / NUMBER_STEP, Generation::of(self.0));
        // SAFETY: every content was made by `of`, and a header's after its count was told of the reference.
        unsafe {
            match self.0 & (Generation::MARKS | IN_SIDE_RECORD | TAG_MASK) {
                Generation::MARKS => Reference::Header(Slot::numbered(number), generation),
                form if form == Generation::MARKS | IN_SIDE_RECORD => Reference::Side(RecordNumber(number), generation),
                _ => Reference::Direct(Object::from_ptr(ptr::with_exposed_provenance_mut(self.0))),
            }
        }
    }
}

/// `&WeakVariable` has the ABI of `id *`.
///
/// ORDERING: each store releases, and each load acquires, the object's making and its count's generation.
#[derive(Default)]
#[repr(transparent)]
pub struct WeakVariable(AtomicUsize);

impl WeakVariable {
    /// # Safety
    /// The variable is a weak one.
    pub unsafe fn of(variable: &Variable) -> &Self {
        // SAFETY: both are one atomic word.
        unsafe { &*ptr::from_ref(variable).cast() }
    }

    #[inline(always)]
    pub fn get(&self) -> Content {
        Content(self.0.load(Acquire))
    }

    /// For a variable that no other thread is using.
    #[inline(always)]
    pub fn set(&self, content: Content) {
        self.0.store(content.0, Release);
    }

    /// Other threads see the change before this one goes on, as in runtimes that take a lock here.
    #[inline(always)]
    pub fn publish(&self, content: Content) {
        if thread::is_alone() { self.set(content) } else { _ = self.0.swap(content.0, SeqCst) }
    }

    /// Leaves nil, in one atomic step.
    #[inline(always)]
    pub fn take(&self) -> Content {
        Content(self.0.swap(Content::NIL.0, AcqRel))
    }

    /// One atomic step. Returns false if the variable holds something else.
    #[inline(always)]
    pub fn clear_if_holding(&self, content: Content) -> bool {
        exchange_or_alone(&self.0, content.0, Content::NIL.0, AcqRel).is_ok()
    }
}
