//! Associated objects, and the two things that the runtime itself attaches to an object.

use super::ownership::{awaited_by_retain, copy, retain_to_keep, retain_under_lock};
use super::pool::autorelease;
use super::release;
use crate::dispatch::initialize;
use crate::model::{ClassRef, Flags, Id, Object};
use crate::sys::address_map::{AddressMap, NEIGHBOURHOOD};
use crate::sys::side_table::SideTable;

/// `objc_AssociationPolicy`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Policy(usize);

impl Policy {
    fn owns(self) -> bool {
        self.0 & 1 != 0
    }

    fn copies(self) -> bool {
        self.0 & 3 == 3
    }

    fn is_atomic(self) -> bool {
        self.owns() && self.0 & 0x300 != 0
    }
}

#[derive(Clone, Copy)]
struct Association {
    value: Object,
    policy: Policy,
}

impl Association {
    fn end(self) {
        if self.policy.owns() {
            release(Some(self.value));
        }
    }
}

/// An object's hidden class, and what it was cloned from.
pub struct Private {
    pub class: ClassRef,
    /// Retained.
    pub prototype: Id,
    /// Frees the class, which is the business of a layer above this one.
    pub dispose: fn(ClassRef),
}

#[derive(Default)]
pub struct Attachments {
    by_key: AddressMap<Association>,
    private: Option<Box<Private>>,
}

pub static ASSOCIATIONS: SideTable<Attachments, NEIGHBOURHOOD> = SideTable::new();

/// Changes the owner's entry, and removes it if that leaves it empty.
#[inline(always)]
fn change<R>(owner: Object, change: impl FnOnce(&mut Attachments) -> R) -> R {
    ASSOCIATIONS.lock(owner.address()).entries(|entries| {
        let attachments = entries.get_or_insert_with(owner.address(), Attachments::default);
        let result = change(attachments);
        if attachments.by_key.is_empty() && attachments.private.is_none() {
            entries.remove(owner.address());
        }
        result
    })
}

/// Runs user code.
pub fn set(owner: Object, key: usize, value: Id, policy: Policy) {
    let value = if policy.copies() {
        copy(value)
    } else if policy.owns() {
        retain_to_keep(value)
    } else {
        value
    };
    if let Some(class) = owner.try_class().filter(|_| value.is_some()) {
        class.set(Flags::MAY_HAVE_ASSOCIATIONS);
    }
    let old = change(owner, |attachments| {
        let old = attachments.by_key.remove(key);
        if let Some(value) = value {
            attachments.by_key.get_or_insert_with(key, || Association { value, policy });
        }
        old
    });
    old.into_iter().for_each(Association::end);
}

/// A clone sees its prototype's associations too. Runs user code, a custom `-retain` under the lock.
pub fn get(mut owner: Object, key: usize) -> Id {
    let mut prepared = None;
    loop {
        let stripe = ASSOCIATIONS.lock(owner.address());
        let found = stripe.entries(|entries| {
            let attachments = entries.get(owner.address())?;
            Some(attachments.by_key.get(key).copied().ok_or_else(|| attachments.private.as_ref()?.prototype))
        })?;
        match found {
            Ok(Association { value, policy }) if policy.is_atomic() => {
                if let Some(class) = awaited_by_retain(value).filter(|&class| prepared != Some(class)) {
                    drop(stripe);
                    initialize::ensure(*prepared.insert(class));
                    continue;
                }
                let value = retain_under_lock(value);
                drop(stripe);
                return autorelease(value);
            }
            Ok(association) => return Some(association.value),
            Err(prototype) => owner = prototype?,
        }
    }
}

/// Runs user code.
pub fn remove_all(owner: Object) {
    change(owner, |attachments| std::mem::take(&mut attachments.by_key)).consume(|_, association| association.end());
}

/// Lets go of everything attached to an object that is being destroyed. Runs user code.
#[inline(never)]
pub fn end_owner(owner: Object) {
    let mut private = None;
    // A value's `-dealloc` may attach something more.
    while ASSOCIATIONS.may_contain(owner.address()) {
        let Some(attachments) = ASSOCIATIONS.lock(owner.address()).entries(|entries| entries.remove(owner.address()))
        else {
            break;
        };
        attachments.by_key.consume(|_, association| association.end());
        private = private.or(attachments.private);
    }
    if let Some(private) = private {
        if owner.isa() == private.class {
            owner.replace_isa(private.class.visible().as_ptr());
        }
        (private.dispose)(private.class);
        release(private.prototype);
    }
}

/// Visits the address of each owner and of each object that is attached to it, and whether that is retained.
pub fn for_each(visit: &mut dyn FnMut(usize, usize, bool)) {
    ASSOCIATIONS.for_each(|owner, attachments| {
        attachments.by_key.iter().for_each(|(_, each)| visit(owner, each.value.address(), each.policy.owns()));
        let prototype = attachments.private.as_ref().and_then(|private| private.prototype);
        prototype.into_iter().for_each(|prototype| visit(owner, prototype.address(), true));
    });
}

fn read_private<R>(owner: Object, read: impl FnOnce(&Private) -> R) -> Option<R> {
    ASSOCIATIONS.lock(owner.address()).entries(|entries| entries.get(owner.address())?.private.as_deref().map(read))
}

pub fn private_class(owner: Object) -> Option<ClassRef> {
    read_private(owner, |private| private.class)
}

pub fn prototype(owner: Object) -> Id {
    read_private(owner, |private| private.prototype)?
}

/// The owner's hidden class, from `make` if it has none. `make` must not run user code.
pub fn private_class_or_insert(owner: Object, make: impl FnOnce() -> Private) -> ClassRef {
    change(owner, |attachments| attachments.private.get_or_insert_with(|| Box::new(make())).class)
}
