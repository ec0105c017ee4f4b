//! Zeroing weak references.
//!
//! A weak variable holds its object's plain address, and the object's stripe lists the variable.
//! While the variable holds that address, only a holder of the stripe may change it. The object
//! cannot be freed until its variables are cleared, which also takes the stripe.

use super::ownership::{awaited_by_retain, count_if, ready_class, retain_as};
use crate::dispatch::{initialize, responds, send};
use crate::model::hooks::WEAK_LOAD;
use crate::model::object::Variable;
use crate::model::{ClassRef, Flags, Id, Object, known};
use crate::sys::address_map::AddressMap;
use crate::sys::side_table::{SideTable, StripeGuard};
use crate::sys::thread;

/// For each object, the addresses of its weak variables.
pub static REFERENCES: SideTable<AddressMap<()>> = SideTable::new();

type Stripe = StripeGuard<'static, AddressMap<()>, ()>;

#[inline(always)]
fn untagged(object: Id) -> Id {
    object.filter(|object| !object.is_tagged())
}

/// Runs `then` with the variable's object pinned, or gives what it holds if that needs no pinning.
#[inline(always)]
fn with_referent(variable: &Variable, then: impl FnOnce(Object, &Stripe) -> Id) -> Id {
    loop {
        let value = variable.get();
        let Some(object) = untagged(value) else { return value };
        let stripe = REFERENCES.lock(object.address());
        if variable.get() == value {
            return then(object, &stripe);
        }
    }
}

#[inline(always)]
fn list(stripe: &Stripe, object: Object, variable: &Variable) {
    stripe.entries(|entries| {
        entries.get_or_insert_with(object.address(), AddressMap::new).get_or_insert_with(variable.address(), || ());
    });
}

#[inline(always)]
fn unlist(stripe: &Stripe, object: Object, variable: &Variable) {
    stripe.entries(|entries| {
        if let Some(variables) = entries.get(object.address()) {
            variables.remove(variable.address());
            if variables.is_empty() {
                entries.remove(object.address());
            }
        }
    });
}

/// Makes sure that the object's end will clear its variables. False if it is too late for that.
#[inline(always)]
fn admit(object: Object, class: ClassRef) -> bool {
    if let Some(count) = count_if(object, class.flags(), Flags::COUNTED) {
        return count.note_weak_reference();
    }
    class.set(Flags::MAY_HAVE_WEAK_REFERENCES);
    true
}

/// The class of an object whose variables are listed. Runs `+initialize`.
#[inline(always)]
fn tracked(value: Id) -> Option<(Object, ClassRef)> {
    let object = untagged(value)?;
    let class = if object.quick_flags().any(Flags::FAST_COUNT) { object.isa() } else { ready_class(object) };
    (!class.is(Flags::IMMORTAL | Flags::STACK_BLOCK)).then_some((object, class))
}

/// Sets a variable that is not yet weak. Returns what it holds: nil for a dying object.
#[inline(always)]
pub fn init(variable: &Variable, value: Id) -> Id {
    let Some((object, class)) = tracked(value) else {
        variable.set(value);
        return value;
    };
    let stripe = REFERENCES.lock(object.address());
    let stored = value.filter(|_| admit(object, class));
    if stored.is_some() {
        list(&stripe, object, variable);
    }
    variable.set(stored);
    stored
}

/// Returns what the variable now holds: nil for a dying object.
pub fn store(variable: &Variable, value: Id) -> Id {
    let Some((object, class)) = tracked(value) else {
        replace_with_untracked(variable, value);
        return value;
    };
    loop {
        let old = variable.get();
        let old_object = untagged(old);
        let (stripe, old_stripe) = REFERENCES.lock_both(object.address(), old_object.unwrap_or(object).address());
        let stored = value.filter(|_| admit(object, class));
        // No stripe guards a variable that holds nil, so another store may get in first.
        if variable.set_if_unchanged(old, stored) {
            if let Some(old_object) = old_object {
                unlist(&old_stripe, old_object, variable);
            }
            if stored.is_some() {
                list(&stripe, object, variable);
            }
            return stored;
        }
    }
}

#[inline(always)]
fn replace_with_untracked(variable: &Variable, value: Id) {
    loop {
        let old = with_referent(variable, |object, stripe| {
            unlist(stripe, object, variable);
            variable.set(value);
            value
        });
        if old == value || variable.set_if_unchanged(old, value) {
            return;
        }
    }
}

#[inline(always)]
pub fn destroy(variable: &Variable) {
    replace_with_untracked(variable, None);
}

/// `to` is not yet weak.
pub fn copy(to: &Variable, from: &Variable) {
    duplicate(to, from, |_, _| {});
}

/// `to` is not yet weak. Leaves `from` nil, or holding something that needs no clearing.
pub fn take(to: &Variable, from: &Variable) {
    duplicate(to, from, |object, stripe| {
        unlist(stripe, object, from);
        from.set(None);
    });
}

fn duplicate(to: &Variable, from: &Variable, then: impl FnOnce(Object, &Stripe)) {
    let mut is_set = false;
    let value = with_referent(from, |object, stripe| {
        if stripe.entries(|entries| entries.get(object.address()).is_some()) {
            list(stripe, object, to);
        }
        to.set(Some(object));
        is_set = true;
        then(object, stripe);
        None
    });
    if !is_set {
        to.set(value);
    }
}

/// For an object that counts for itself, runs user code under the lock.
#[inline(always)]
pub fn load_retained(variable: &Variable) -> Id {
    load_prepared(variable, None)
}

/// `prepared` is a class whose `+initialize` this thread has just seen to.
#[inline(always)]
fn load_prepared(variable: &Variable, prepared: Option<ClassRef>) -> Id {
    let mut awaited = None;
    let value = with_referent(variable, |object, _| match count_if(object, object.quick_flags(), Flags::COUNTED) {
        Some(count) => count.retain_unless_dying().then_some(object),
        None => {
            awaited = awaited_by_retain(object).filter(|&class| prepared != Some(class));
            if awaited.is_some() { None } else { retain_uncounted(object) }
        }
    });
    awaited.map_or(value, |class| prepare_and_load(variable, class))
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

/// Sets every weak reference to `object` to nil. Does not touch the object.
#[inline(never)]
pub fn clear_references(object: Object) {
    let stripe = REFERENCES.lock(object.address());
    if let Some(variables) = stripe.entries(|entries| entries.remove(object.address())) {
        variables.consume(|address, ()| {
            // SAFETY: a listed variable is alive until it is unlisted, which takes this stripe.
            let variable = unsafe { &*std::ptr::with_exposed_provenance::<Variable>(address) };
            if variable.get() == Some(object) {
                variable.set(None);
            }
        });
    }
}
