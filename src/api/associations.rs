//! Associated objects.

use crate::memory::association::{self, Policy};
use crate::model::Id;
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_setAssociatedObject(owner: Id, key: *const c_void, value: Id, policy: Policy) {
    if let Some(owner) = owner {
        association::set(owner, key.addr(), value, policy);
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_getAssociatedObject(owner: Id, key: *const c_void) -> Id {
    association::get(owner?, key.addr())
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_removeAssociatedObjects(owner: Id) {
    owner.into_iter().for_each(association::remove_all);
}
