//! Tickets: what a weak variable holds in place of its object's address.
//!
//! A ticket names a slot in the object's stripe, and the generation of that slot. The object's end
//! starts a new generation, which voids every copy of the ticket at once. So the runtime never needs
//! to know where the variables are: GNUstep's collections move them with `realloc` and free them unannounced.

use crate::model::object::TAG_MASK;
use crate::model::{Id, Object};
use crate::sys::address_map::NEIGHBOURHOOD;
use crate::sys::fatal;
use crate::sys::side_table::{STRIPES, SideTable, StripeExtra, StripeGuard};
use std::cell::RefCell;
use std::num::NonZero;
use std::ptr::{self, NonNull};

/// The ticket of each object that has had a weak reference.
pub static REFERENCES: References = SideTable::new();

type References = SideTable<Ticket, NEIGHBOURHOOD, Slots>;

pub fn stripe_index(address: usize) -> usize {
    References::stripe_index(address)
}

// From the top: the mark, the generation, the slot's index, the stripe, and zeros.
const MARK: usize = 1 << 63;
const GENERATION_SHIFT: u32 = 35;
const INDEX_SHIFT: u32 = STRIPE_SHIFT + STRIPES.ilog2();
const STRIPE_SHIFT: u32 = Ticket::ALIGNMENT.ilog2();
const GENERATIONS: usize = MARK >> GENERATION_SHIFT;
const SLOTS_PER_STRIPE: usize = 1 << (GENERATION_SHIFT - INDEX_SHIFT);

/// No object's address has the mark, and no tagged pointer has the zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Ticket(NonZero<usize>);

impl Ticket {
    pub const ALIGNMENT: usize = 16;

    fn new(stripe: usize, index: usize, generation: usize) -> Self {
        let fields = generation << GENERATION_SHIFT | index << INDEX_SHIFT | stripe << STRIPE_SHIFT;
        Self(const { NonZero::new(MARK).unwrap() } | fields)
    }

    /// None if a weak variable's content is nil or an object that needs no ticket.
    #[inline(always)]
    pub fn from_content(content: Id) -> Option<Self> {
        let word = content?.as_non_null().addr();
        (word.get() & (MARK | TAG_MASK) == MARK).then_some(Self(word))
    }

    #[inline(always)]
    pub fn as_content(self) -> Object {
        // SAFETY: a weak variable's content goes through `from_content` before it is used as an object.
        unsafe { Object::new(NonNull::without_provenance(self.0)) }
    }

    #[inline(always)]
    pub fn word(self) -> usize {
        self.0.get()
    }

    /// Spreads the tickets of different objects over a small table.
    #[inline(always)]
    pub fn hash(self) -> usize {
        self.word() >> STRIPE_SHIFT ^ self.word() >> INDEX_SHIFT
    }

    fn stripe(self) -> usize {
        (self.word() >> STRIPE_SHIFT) % STRIPES
    }

    fn index(self) -> usize {
        (self.word() >> INDEX_SHIFT) % SLOTS_PER_STRIPE
    }

    fn generation(self) -> usize {
        (self.word() >> GENERATION_SHIFT) % GENERATIONS
    }
}

struct Slot {
    /// Inverted, so that a leak checker does not take it for an owner.
    address: usize,
    generation: u32,
    next_free: u32,
}

const NO_SLOT: u32 = u32::MAX;

#[repr(align(64))]
struct SlotList {
    slots: Vec<Slot>,
    first_free: u32,
}

impl SlotList {
    fn new() -> Self {
        Self { slots: Vec::new(), first_free: NO_SLOT }
    }

    #[inline]
    fn issue(&mut self, object: Object) -> Ticket {
        if self.first_free == NO_SLOT {
            self.grow();
        }
        let index = self.first_free as usize;
        let slot = &mut self.slots[index];
        (self.first_free, slot.address) = (slot.next_free, !object.as_ptr().expose_provenance());
        Ticket::new(stripe_index(object.address()), index, slot.generation as usize)
    }

    #[cold]
    fn grow(&mut self) {
        if self.slots.len() == SLOTS_PER_STRIPE {
            fatal!("too many objects have weak references: the limit is about {}", SLOTS_PER_STRIPE * STRIPES);
        }
        self.first_free = self.slots.len() as u32;
        self.slots.push(Slot { address: !0, generation: 0, next_free: NO_SLOT });
    }

    #[inline(always)]
    fn object(&self, ticket: Ticket) -> Id {
        let slot = self.slots.get(ticket.index()).filter(|slot| slot.generation as usize == ticket.generation())?;
        // SAFETY: `issue` stored an object, which lives until its ticket is void.
        unsafe { Object::from_ptr(ptr::with_exposed_provenance_mut(!slot.address)) }
    }

    /// A slot that has run out of generations is never used again, so no old ticket comes true.
    #[inline]
    fn void(&mut self, ticket: Ticket) {
        let slot = &mut self.slots[ticket.index()];
        *slot = Slot { address: !0, generation: slot.generation + 1, next_free: self.first_free };
        if (slot.generation as usize) < GENERATIONS {
            self.first_free = ticket.index() as u32;
        }
    }
}

/// Boxed, so that the table starts as zeros and takes no room in the library.
pub struct Slots(RefCell<Option<Box<SlotList>>>);

// SAFETY: the list is reached only in this file, under its stripe's lock.
unsafe impl Sync for Slots {}

impl StripeExtra for Slots {
    const EMPTY: Self = Self(RefCell::new(None));
}

type Stripe = StripeGuard<'static, Ticket, Slots>;

#[inline(always)]
fn with_slots<R>(stripe: &Stripe, action: impl FnOnce(&mut SlotList) -> R) -> R {
    action(stripe.extra().0.borrow_mut().get_or_insert_with(|| Box::new(SlotList::new())))
}

/// The object's ticket, if `admit`, which runs under the lock, allows it one.
#[inline(always)]
pub fn issue(object: Object, admit: impl FnOnce() -> bool) -> Option<Ticket> {
    let stripe = REFERENCES.lock(object.address());
    let new_ticket = || with_slots(&stripe, |slots| slots.issue(object));
    admit().then(|| stripe.entries(|tickets| *tickets.get_or_insert_with(object.address(), new_ticket)))
}

/// Runs `then` on the ticket's object, unless the ticket is void. It cannot become so meanwhile.
#[inline(always)]
pub fn redeem(ticket: Ticket, then: impl FnOnce(Object) -> Id) -> Id {
    let stripe = REFERENCES.lock_stripe(ticket.stripe());
    then(with_slots(&stripe, |slots| slots.object(ticket))?)
}

/// Voids the object's ticket, if it has one. Does not touch the object.
#[inline(always)]
pub fn void(object: Object) {
    let stripe = REFERENCES.lock(object.address());
    if let Some(ticket) = stripe.entries(|tickets| tickets.remove(object.address())) {
        with_slots(&stripe, |slots| slots.void(ticket));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn object_at(address: usize) -> Object {
        // SAFETY: only its address is used.
        unsafe { Object::new(NonNull::without_provenance(NonZero::new(address).unwrap())) }
    }

    #[test]
    fn a_ticket_is_told_from_objects_and_tagged_pointers() {
        let last = Ticket::new(STRIPES - 1, SLOTS_PER_STRIPE - 1, GENERATIONS - 1);
        assert_eq!(
            (last.stripe(), last.index(), last.generation()),
            (STRIPES - 1, SLOTS_PER_STRIPE - 1, GENERATIONS - 1)
        );
        assert!(Ticket::from_content(Some(last.as_content())) == Some(last));
        assert!(
            [0x7fff_ffff_fff0, MARK | 4].into_iter().all(|word| Ticket::from_content(Some(object_at(word))).is_none())
        );
    }

    #[test]
    fn a_slot_is_reused_until_its_generations_run_out() {
        let (mut list, object) = (SlotList::new(), object_at(0x1000));
        let first = list.issue(object);
        list.void(first);
        list.slots[0].generation = GENERATIONS as u32 - 1;
        let last = list.issue(object);
        assert!(last.index() == first.index() && list.object(last) == Some(object) && list.object(first).is_none());
        list.void(last);
        assert_ne!(list.issue(object).index(), first.index());
        assert!(list.object(first).is_none() && list.object(last).is_none());
    }
}
