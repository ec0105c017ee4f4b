//! Creating and destroying instances.

use super::c_types::Class;
use crate::memory::{instance, ivars};
use crate::model::{Id, Object};
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_createInstance(class: Class, extra_bytes: usize) -> Id {
    instance::create(class?, extra_bytes)
}

/// # Safety
/// The object is followed by `extra_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_copy(object: Id, extra_bytes: usize) -> Id {
    let original = object?;
    // SAFETY: the caller's promise.
    if original.is_tagged() { object } else { unsafe { ivars::copy_instance(original, extra_bytes) } }
}

/// # Safety
/// The object came from `class_createInstance` or `malloc`, and nothing uses it any more.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_dispose(object: Id) -> Id {
    // SAFETY: the caller's promise.
    unsafe { instance::dispose(object?) };
    None
}

/// # Safety
/// `bytes` is null, or zeroed and aligned memory for an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_constructInstance(class: Class, bytes: *mut c_void) -> Id {
    // SAFETY: the caller's promise, and the next line makes it an object.
    let (class, object) = (class?.registered(), unsafe { Object::from_ptr(bytes) }?);
    instance::construct_in_place(object, class);
    Some(object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_destructInstance(object: Id) -> Id {
    object.filter(|object| !object.is_tagged()).into_iter().for_each(instance::destruct);
    object
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_alloc(class: Id) -> Id {
    instance::alloc(class?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_allocWithZone(class: Id) -> Id {
    instance::alloc_with_zone(class?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_alloc_init(class: Id) -> Id {
    instance::init(instance::alloc(class?)?)
}
