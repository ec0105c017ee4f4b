//! Apple's obsolete functions, and the unpublished ones that its programs declare for themselves.

use super::c_types::{Class, Selector};
use super::{allocation, methods};
use crate::memory::weak_variable::WeakVariable;
use crate::memory::{instance, monitor, pool, weak};
use crate::model::{Id, Imp};
use crate::sys::report;
use std::ffi::c_void;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_initWeakOrNil(location: Option<&WeakVariable>, object: Id) -> Id {
    weak::init(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_storeWeakOrNil(location: Option<&WeakVariable>, object: Id) -> Id {
    weak::store(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_sync_try_enter(object: Id) -> bool {
    object.is_none_or(monitor::try_enter)
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_autoreleasePoolPrint() {
    report::print(format_args!("{} releases pending in this thread's autorelease pools", pool::pending(|_| true)));
    pool::pending(|object| {
        report::print(format_args!("  {:p} {}", object.as_ptr(), object.class().visible()));
        true
    });
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_lookupMethod(class: Class, selector: Selector) -> Option<Imp> {
    methods::class_getMethodImplementation(class, selector)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_respondsToMethod(class: Class, selector: Selector) -> bool {
    methods::class_getInstanceMethod(class, selector).is_some()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_createInstanceFromZone(class: Class, extra_bytes: usize, _zone: *mut c_void) -> Id {
    instance::create(class?, extra_bytes)
}

/// # Safety
/// As for `object_copy`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_copyFromZone(object: Id, extra_bytes: usize, _zone: *mut c_void) -> Id {
    // SAFETY: the caller's promise.
    unsafe { allocation::object_copy(object, extra_bytes) }
}
