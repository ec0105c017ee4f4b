//! The objects that this thread keeps loading through weak references, which it can load without
//! their stripe's lock.
//!
//! The lock is only needed to keep an object's memory from being freed while its count is tried.
//! An entry here does that by holding the memory, though not the object, until another replaces it.

use super::ownership::{count_of, release_counted};
use super::{heap, thread_exit, weak};
use crate::model::object::Variable;
use crate::model::{Flags, Id, Object};
use crate::sys::thread::{self, FAVOURITE_OBJECTS, Stage};
use std::cell::Cell;
use std::ptr::{self, NonNull};

// An entry is an object's address, with these in the low bits.
const IS_HELD: usize = 8;
/// Rises with each load of the object and falls with each load of a rival. Holding and letting go
/// cost an atomic instruction each, so only a clear favourite is worth it.
const SCORE: usize = 7;

const _: () = assert!(IS_HELD + SCORE < heap::ALIGNMENT);

/// [`weak::load_retained`], without the lock for a favourite that is still alive.
#[inline(always)]
pub fn load_retained(variable: &Variable) -> Id {
    let object = variable.get()?;
    // SAFETY: the memory is held, and with it the count.
    if !holds(object) || !unsafe { count_of(object) }.retain_unless_dying() {
        return load_under_lock(variable);
    }
    if object.isa().is(Flags::FAST_COUNT) { Some(object) } else { load_again(variable, object) }
}

/// The class has stopped being counted directly since its instance became a favourite.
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
    let object = weak::load_retained(variable)?;
    if !object.is_tagged() && object.quick_flags().any(Flags::FAST_COUNT) {
        // SAFETY: it has just been retained.
        unsafe { note_load(object) };
    }
    Some(object)
}

#[inline(always)]
fn entry_for(object: Object) -> &'static Cell<usize> {
    let address = object.address() / heap::ALIGNMENT;
    &thread::current().favourite_objects[(address ^ address >> 3 ^ address >> 6) % FAVOURITE_OBJECTS]
}

/// Whether this thread holds the memory of `object`, which may be dead.
#[inline(always)]
fn holds(object: Object) -> bool {
    let entry = entry_for(object);
    let is_held =
        object.address().is_multiple_of(heap::ALIGNMENT) && entry.get() & !SCORE == object.address() | IS_HELD;
    if is_held {
        entry.set(entry.get() | SCORE);
    }
    is_held
}

/// # Safety
/// The caller owns `object`, whose class the runtime counts.
#[inline(always)]
unsafe fn note_load(object: Object) {
    let entry = entry_for(object);
    let (is_same, score) = (entry.get() & !SCORE == object.address(), entry.get() & SCORE);
    match (is_same, score) {
        // SAFETY: the caller's promise.
        (true, SCORE) => unsafe { hold(entry, object) },
        (true, _) => entry.set(entry.get() + 1),
        (false, 0) => replace(entry, object.address() & !(IS_HELD | SCORE)),
        (false, _) => entry.set(entry.get() - 1),
    }
}

#[cold]
unsafe fn hold(entry: &Cell<usize>, object: Object) {
    if thread::current().stage.get() == Stage::Fresh {
        thread_exit::arm();
    }
    // SAFETY: the caller owns the object, so its memory has not been freed.
    let is_held = thread::current().stage.get() == Stage::Running && unsafe { heap::hold(object.as_non_null()) };
    entry.set(if is_held { object.as_ptr().expose_provenance() | IS_HELD | SCORE } else { 0 });
}

#[inline(always)]
fn replace(entry: &Cell<usize>, new: usize) {
    let old = entry.replace(new);
    if let Some(memory) =
        NonNull::new(ptr::with_exposed_provenance_mut(old & !(IS_HELD | SCORE))).filter(|_| old & IS_HELD != 0)
    {
        // SAFETY: `hold` took this hold, and the entry no longer has it.
        unsafe { heap::let_go(memory) };
    }
}

pub(super) fn clear() {
    thread::current().favourite_objects.iter().for_each(|entry| replace(entry, 0));
}
