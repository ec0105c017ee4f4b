//! Keeps an object's entries in the side tables right when its class changes.

use super::association::{self, ASSOCIATIONS};
use super::count::{Count, State};
use super::counter::{Counter, Keeper};
use super::{side_count, weak};
use crate::compat::foundation;
use crate::model::class::RawClass;
use crate::model::{ClassRef, Flags, Object, Runtime};

/// Sets the class of an untagged object and returns the old one. The object may be uninitialised
/// memory, and the class may be invalid, which is how Debian's Foundation marks an object that it
/// is about to free. Runs user code in that case, and for a zombie.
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
    let Some(class) =
        unsafe { ClassRef::from_ptr(raw) }.filter(|&class| raw.is_aligned() && !foundation::is_zombie(class))
    else {
        // An associated object may message its owner from `-dealloc`, so the class changes last.
        let is_allocated = Counter::if_allocated(object.as_non_null()).is_some();
        if is_allocated || ASSOCIATIONS.contains(object.address()) {
            weak::begin_ending(object, Counter::of(object.as_non_null()));
            association::end_owner(object);
        }
        if !is_allocated {
            weak::forget(object);
        }
        return object.replace_isa(raw);
    };
    let state = side_count::with_existing_count(object.address(), Count::state);
    if state.is_some_and(State::is_dying) && is_another_object(object, class) {
        weak::forget(object);
    } else if state.is_some_and(State::is_weakly_referenced) && Keeper::of(object, class).is_class() {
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

/// Whether memory of the program's, where an object was dying, is getting a new one: a `-dealloc` that
/// has freed its object may go on to make another. The dying one only moves up or down its own line of
/// classes, as when its last observer goes. The old first word may be anything, and is not followed.
#[cold]
fn is_another_object(object: Object, class: ClassRef) -> bool {
    if Counter::if_allocated(object.as_non_null()).is_some() || !class.is_registered() {
        return false;
    }
    let old = object.first_word();
    let mut is_related = class.ancestry().any(|above| above.as_ptr() == old);
    class.walk_tree(&mut Runtime::lock(), |_, below| {
        is_related |= below.as_ptr() == old;
        !is_related
    });
    !is_related || old == class.as_ptr()
}
