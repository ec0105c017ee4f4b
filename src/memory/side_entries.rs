//! Keeps an object's entries in the side tables right when its class changes.

use super::association::{self, ASSOCIATIONS};
use super::weak;
use super::weak_ticket::REFERENCES;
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
    if ASSOCIATIONS.may_contain(object.address()) || REFERENCES.may_contain(object.address()) {
        // SAFETY: the caller's promise.
        return unsafe { set_class_slowly(object, class) };
    }
    object.replace_isa(class)
}

#[inline(never)]
unsafe fn set_class_slowly(object: Object, class: *mut RawClass) -> *mut RawClass {
    let flags = Flags::NONE
        .with(Flags::MAY_HAVE_ASSOCIATIONS, ASSOCIATIONS.contains(object.address()))
        .with(Flags::MAY_HAVE_WEAK_REFERENCES, REFERENCES.contains(object.address()));
    if flags == Flags::NONE {
        return object.replace_isa(class);
    }
    // SAFETY: the caller's promise.
    change_with_entries(object, class, unsafe { ClassRef::from_ptr(class) }.filter(|_| class.is_aligned()), flags)
}

#[cold]
fn change_with_entries(object: Object, raw: *mut RawClass, class: Option<ClassRef>, flags: Flags) -> *mut RawClass {
    let Some(class) = class else {
        let old = object.replace_isa(raw);
        weak::clear_references(object);
        association::end_owner(object);
        return old;
    };
    class.set(flags);
    let old = object.replace_isa(raw);
    match association::private_class(object) {
        Some(hidden) if hidden.as_ptr() == old => hidden.visible().as_ptr(),
        _ => old,
    }
}
