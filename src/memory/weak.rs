//! Zeroing weak references.
//!
//! A weak variable holds nil, an object that never ends, or a [`Ticket`]. An object cannot be freed
//! until its ticket is void, and that takes the lock under which a load retains it.

use super::ownership::{awaited_by_retain, count_if, ready_class, retain, retain_as};
use super::weak_ticket::{self, Ticket};
use crate::dispatch::{initialize, responds, send};
use crate::model::hooks::WEAK_LOAD;
use crate::model::object::Variable;
use crate::model::{ClassRef, Flags, Id, Object, known};
use crate::sys::thread;
use std::sync::atomic::{Ordering::Acquire, fence};

/// Makes sure that the object's end will void its ticket. False if it is too late for that.
#[inline(always)]
fn admit(object: Object, class: ClassRef) -> bool {
    if let Some(count) = count_if(object, class.flags(), Flags::COUNTED) {
        return count.note_weak_reference();
    }
    class.set(Flags::MAY_HAVE_WEAK_REFERENCES);
    true
}

/// The class of an object that needs a ticket. Runs `+initialize`.
#[inline(always)]
fn tracked(value: Id) -> Option<(Object, ClassRef)> {
    let object = value.filter(|object| !object.is_tagged())?;
    let class = if object.quick_flags().any(Flags::FAST_COUNT) { object.isa() } else { ready_class(object) };
    (!class.is(Flags::IMMORTAL | Flags::STACK_BLOCK)).then_some((object, class))
}

/// The variable need not be weak yet. Returns what it now refers to: nil for a dying object.
#[inline(always)]
pub fn store(variable: &Variable, value: Id) -> Id {
    let Some((object, class)) = tracked(value) else {
        variable.set(value);
        return value;
    };
    let ticket = weak_ticket::issue(object, || admit(object, class));
    variable.set(ticket.map(Ticket::as_content));
    ticket.and(value)
}

#[inline(always)]
pub fn destroy(variable: &Variable) {
    variable.set(None);
}

#[inline(always)]
pub fn copy(to: &Variable, from: &Variable) {
    to.set(from.get());
}

/// Leaves `from` nil.
#[inline(always)]
pub fn take(to: &Variable, from: &Variable) {
    to.set(from.replace(None));
}

/// Sets the variable to nil if its object has ended. For an object that counts for itself, runs user
/// code under the lock.
#[inline(always)]
pub fn load_retained(variable: &Variable) -> Id {
    load_prepared(variable, None)
}

/// `prepared` is a class whose `+initialize` this thread has just seen to.
#[inline(always)]
fn load_prepared(variable: &Variable, prepared: Option<ClassRef>) -> Id {
    loop {
        let content = variable.get();
        let Some(ticket) = Ticket::from_content(content) else { return retain(content) };
        let (mut awaited, mut is_void) = (None, true);
        let value = weak_ticket::redeem(ticket, |object| {
            is_void = false;
            if let Some(count) = count_if(object, object.quick_flags(), Flags::COUNTED) {
                return count.retain_unless_dying().then_some(object);
            }
            awaited = awaited_by_retain(object).filter(|&class| prepared != Some(class));
            if awaited.is_some() { None } else { retain_uncounted(object) }
        });
        if let Some(class) = awaited {
            return prepare_and_load(variable, class);
        }
        if value.is_some() {
            return value;
        }
        // The object may have died only after the variable was given another, and so was never nil.
        // ORDERING: Acquire pairs with the last release, which came after that store.
        fence(Acquire);
        let is_unchanged = if is_void { variable.clear_if_holding(content) } else { variable.get() == content };
        if is_unchanged {
            return None;
        }
    }
}

#[cold]
#[inline(never)]
fn prepare_and_load(variable: &Variable, class: ClassRef) -> Id {
    initialize::ensure(class);
    load_prepared(variable, Some(class))
}

#[inline(never)]
fn retain_uncounted(object: Object) -> Id {
    let class = object.class();
    if class.is(Flags::IMMORTAL | Flags::STACK_BLOCK) {
        return retain_as(object, class);
    }
    if responds(class, known::RETAIN_WEAK_REFERENCE) {
        // SAFETY: the method takes no arguments and returns a BOOL.
        return (unsafe { send::<u8>(object, known::RETAIN_WEAK_REFERENCE) } != 0).then_some(object);
    }
    let object = WEAK_LOAD.get().map_or(Some(object), |hook| hook(object))?;
    // If its `-retain` uses the runtime's count, that tells whether the last release got in first.
    let retained_dying = &thread::current().retained_dying;
    retained_dying.set(0);
    retain_as(object, object.class()).filter(|_| retained_dying.get() != object.address())
}

/// Makes every weak reference to `object` read as nil. Does not touch the object.
#[inline(never)]
pub fn clear_references(object: Object) {
    weak_ticket::void(object);
}
