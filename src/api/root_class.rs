//! What a root class's own methods are made of, under the names that Apple's runtime and ObjFW's
//! give them. None sends the message that it implements.

use super::c_types::Class;
use crate::memory::count::State;
use crate::memory::counter::own_counter;
use crate::memory::{instance, ownership, pool};
use crate::model::Id;
use crate::model::object::pointer_of;
use crate::sys::fatal;
use std::ffi::c_void;
use std::ptr;

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootRetain(object: Id) -> Id {
    ownership::retain_without_message(object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _objc_rootRelease(object: Id) {
    ownership::release_without_message(object);
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootReleaseWasZero(object: Id) -> bool {
    object
        .zip(object.and_then(own_counter))
        .is_some_and(|(object, counter)| ownership::drop_owner_for_caller(object, counter))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _objc_rootAutorelease(object: Id) -> Id {
    pool::autorelease_without_message(object)
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootRetainCount(object: Id) -> usize {
    object.map_or(0, |object| own_counter(object).map_or(State::MOST_OWNERS, |counter| counter.state().owners()))
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootIsDeallocating(object: Id) -> bool {
    object.and_then(own_counter).is_some_and(|counter| counter.state().owners() == 0)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _objc_rootAlloc(class: Class) -> Id {
    instance::alloc_with_zone(class?.as_object())
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _objc_rootAllocWithZone(class: Class, _zone: *mut c_void) -> Id {
    instance::create(class?, 0)
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootInit(object: Id) -> Id {
    object
}

/// # Safety
/// As for `object_dispose`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_rootDealloc(object: Id) {
    if let Some(object) = object.filter(|object| !object.is_tagged()) {
        // SAFETY: the caller's promise.
        unsafe { instance::dispose(object) };
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootFinalize(_object: Id) {
    fatal!("_objc_rootFinalize was called, but there is no garbage collector");
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootZone(_object: Id) -> *mut c_void {
    ptr::null_mut()
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootHash(object: Id) -> usize {
    pointer_of(object).addr()
}
