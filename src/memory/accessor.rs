//! What synthesized property accessors call. An atomic property is guarded by its address's stripe.

use super::class_change::set_class;
use super::ownership::{awaited_by_retain, copy, mutable_copy, retain_to_keep, retain_under_lock};
use super::pool::{autorelease, autorelease_result};
use super::{release, retain};
use crate::dispatch::initialize;
use crate::model::object::Variable;
use crate::model::{Flags, Id, Object};
use crate::sys::side_table::SideTable;

pub static PROPERTY_LOCKS: SideTable<(), 1> = SideTable::new();

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Semantics {
    Retain,
    Copy,
    MutableCopy,
}

/// Offset 0 means the class. Runs user code, a custom `-retain` under the lock.
///
/// # Safety
/// `object` has an object variable at `offset`.
#[inline(always)]
pub unsafe fn get(object: Object, offset: isize, is_atomic: bool, returns_to: usize) -> Id {
    if offset == 0 {
        return Some(object.class().visible().as_object());
    }
    // SAFETY: the caller's promise.
    let variable = unsafe { object.variable_at(offset) };
    if !is_atomic {
        return variable.get();
    }
    match load_retained(variable) {
        // Most getters have no ARC caller to claim the result, so an override must see it.
        Some(value) if !value.is_tagged() && value.quick_flags().any(Flags::CUSTOM_AUTORELEASE) => {
            autorelease(Some(value))
        }
        value => autorelease_result(value, returns_to),
    }
}

/// An atomic read. Runs user code.
#[inline(always)]
pub fn load_retained(variable: &Variable) -> Id {
    let mut prepared = None;
    loop {
        let stripe = PROPERTY_LOCKS.lock(variable.address());
        let value = variable.get()?;
        let Some(class) = awaited_by_retain(value).filter(|&class| prepared != Some(class)) else {
            return retain_under_lock(value);
        };
        drop(stripe);
        initialize::ensure(*prepared.insert(class));
    }
}

/// Offset 0 means the class. Runs user code.
///
/// # Safety
/// `object` has an object variable at `offset`.
#[inline(always)]
pub unsafe fn set(object: Object, offset: isize, value: Id, is_atomic: bool, semantics: Semantics) {
    if offset == 0 {
        if let Some(class) = value.filter(|_| !object.is_tagged()) {
            // SAFETY: what is stored at offset 0 is a class.
            unsafe { set_class(object, class.as_ptr().cast()) };
        }
        return;
    }
    // SAFETY: the caller's promise.
    let variable = unsafe { object.variable_at(offset) };
    let owned = match semantics {
        Semantics::Retain if variable.get() == value => return,
        Semantics::Retain => retain_to_keep(value),
        Semantics::Copy => copy(value),
        Semantics::MutableCopy => mutable_copy(value),
    };
    let stripe = is_atomic.then(|| PROPERTY_LOCKS.lock(variable.address()));
    let old = variable.replace(owned);
    drop(stripe);
    release(old);
}

/// Leaves nil, in one atomic step, and makes the caller the owner of what was there.
pub fn take(variable: &Variable) -> Id {
    let _stripe = PROPERTY_LOCKS.lock(variable.address());
    variable.replace(None)
}

/// Runs user code.
#[inline(always)]
pub fn store_strong(variable: &Variable, value: Id) {
    if variable.get() != value {
        release(variable.replace(retain(value)));
    }
}
