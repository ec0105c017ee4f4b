//! Keeps an object's entries in the side tables right when its class changes.

use super::association::{self, ASSOCIATIONS};
use super::count::Count;
use super::counter::{Counter, Keeper};
use super::{side_count, weak};
use crate::model::class::RawClass;
use crate::model::{ClassRef, Flags, Object};

/// Sets the class of an untagged object and returns the old one. The object may be uninitialised
/// memory, and the class may be invalid, which is how Debian's Foundation marks an object that it
/// is about to free. Runs user code in that case.
///
/// # Safety
/// If `class` is aligned and not null, it is a class.
#[inline(always)]
pub unsafe fn set_class(object: Object, class: *mut RawClass) -> *mut RawClass {
    if ASSOCIATIONS.may_contain(object.address()) || side_count::may_have_record(object.address()) {
        // SAFETY: the caller's promise.
        return unsafe { set_class_slowly(object, class) };
    }
    object.replace_isa(class)
}

#[inline(never)]
unsafe fn set_class_slowly(object: Object, raw: *mut RawClass) -> *mut RawClass {
    // SAFETY: the caller's promise.
    let Some(class) = unsafe { ClassRef::from_ptr(raw) }.filter(|_| raw.is_aligned()) else {
        match Counter::if_allocated(object.as_non_null()) {
            Some(counter) => _ = weak::begin_ending(object, counter),
            None => weak::forget(object),
        }
        let old = object.replace_isa(raw);
        association::end_owner(object);
        return old;
    };
    let state = side_count::with_existing_count(object.address(), Count::state);
    if state.is_some_and(|state| state.is_weakly_referenced()) && Keeper::of(object, class).is_class() {
        weak::watch_dealloc(class);
    }
    if !ASSOCIATIONS.contains(object.address()) {
        return object.replace_isa(raw);
    }
    class.set(Flags::MAY_HAVE_ASSOCIATIONS);
    let old = object.replace_isa(raw);
    match association::private_class(object) {
        Some(hidden) if hidden.as_ptr() == old => hidden.visible().as_ptr(),
        _ => old,
    }
}
