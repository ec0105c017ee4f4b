//! The objects that this thread keeps loading through weak references, which it can load without
//! their stripe's lock.
//!
//! The lock is only needed to keep an object's memory from being freed while its count is tried.
//! An entry here does that by holding the memory, though not the object, until another replaces it.

use super::ownership::{count_of, release_counted};
use super::weak_ticket::{self, Ticket};
use super::{heap, thread_exit, weak};
use crate::model::object::Variable;
use crate::model::{Flags, Id, Object};
use crate::sys::thread::{self, FAVOURITE_OBJECTS, Favourite, Stage};
use std::ptr::{self, NonNull};

// An entry's state is an object's ticket, with the score in the low bits.
/// Rises with each load of the object and falls with each load of a rival. Holding and letting go
/// cost an atomic instruction each, so only a clear favourite is worth it.
const SCORE: usize = 7;

const _: () = assert!(SCORE < Ticket::ALIGNMENT);

/// [`weak::load_retained`], without the lock for a favourite that is still alive.
#[inline(always)]
pub fn load_retained(variable: &Variable) -> Id {
    let ticket = Ticket::from_content(variable.get());
    // SAFETY: the memory is held, and with it the count.
    let retained = ticket.and_then(held).filter(|&object| unsafe { count_of(object) }.retain_unless_dying());
    let Some(object) = retained else { return load_under_lock(variable) };
    if count_tells_all(object) { retained } else { load_again(variable, object) }
}

/// Whether the object's ticket is good for as long as its count has an owner.
#[inline(always)]
fn count_tells_all(object: Object) -> bool {
    let flags = object.isa().flags();
    flags.any(Flags::FAST_COUNT) && !flags.any(Flags::MAY_HAVE_WEAK_REFERENCES)
}

/// The class has changed its ways since its instance became a favourite.
#[cold]
#[inline(never)]
fn load_again(variable: &Variable, retained: Object) -> Id {
    let object = load_under_lock(variable);
    // SAFETY: the runtime allocated it, and the caller has added an owner.
    release_counted(retained, unsafe { count_of(retained) }, retained.isa().flags());
    object
}

#[inline(never)]
fn load_under_lock(variable: &Variable) -> Id {
    let content = variable.get();
    let object = weak::load_retained(variable)?;
    if let Some(ticket) = Ticket::from_content(content).filter(|_| !object.is_tagged())
        && object.quick_class().is_some()
        && count_tells_all(object)
    {
        // SAFETY: it has just been retained.
        unsafe { note_load(ticket, object) };
    }
    Some(object)
}

#[inline(always)]
fn entry_for(ticket: Ticket) -> &'static Favourite {
    &thread::current().favourite_objects[ticket.hash() % FAVOURITE_OBJECTS]
}

/// The ticket's object, which may be dead, if this thread holds its memory.
#[inline(always)]
fn held(ticket: Ticket) -> Id {
    let entry = entry_for(ticket);
    // SAFETY: `hold` stored an object, of which the caller reads only the count until it is an owner.
    let object =
        unsafe { Object::from_ptr(entry.held.get()) }.filter(|_| entry.state.get() & !SCORE == ticket.word())?;
    entry.state.set(ticket.word() | SCORE);
    Some(object)
}

/// # Safety
/// The caller owns `object`, whose class the runtime counts.
#[inline(always)]
unsafe fn note_load(ticket: Ticket, object: Object) {
    let entry = entry_for(ticket);
    let state = entry.state.get();
    match (state & !SCORE == ticket.word(), state & SCORE) {
        // SAFETY: the caller's promise.
        (true, SCORE) => unsafe { hold(entry, ticket, object) },
        (true, _) => entry.state.set(state + 1),
        (false, 0) => replace(entry, ticket.word()),
        (false, _) => entry.state.set(state - 1),
    }
}

#[cold]
unsafe fn hold(entry: &Favourite, ticket: Ticket, object: Object) {
    if thread::current().stage.get() == Stage::Fresh {
        thread_exit::arm();
    }
    replace(entry, 0);
    // A store during the load may have led to some other object than the ticket's.
    let is_its_ticket = weak_ticket::redeem(ticket, Some) == Some(object);
    // SAFETY: the caller owns the object, so its memory has not been freed.
    if is_its_ticket && thread::current().stage.get() == Stage::Running && unsafe { heap::hold(object.as_non_null()) } {
        entry.state.set(ticket.word() | SCORE);
        entry.held.set(object.as_ptr());
    }
}

#[inline(always)]
fn replace(entry: &Favourite, state: usize) {
    entry.state.set(state);
    if let Some(memory) = NonNull::new(entry.held.replace(ptr::null_mut())) {
        // SAFETY: `hold` took this hold, and the entry no longer has it.
        unsafe { heap::let_go(memory) };
    }
}

pub(super) fn clear() {
    thread::current().favourite_objects.iter().for_each(|entry| replace(entry, 0));
}
