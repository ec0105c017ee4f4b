//! Counting and autorelease pools.

use crate::arch::return_site::pass_return_address;
use crate::memory::count::State;
use crate::memory::counter::{Counter, own_counter};
use crate::memory::{accessor, ownership, pool, release, retain};
use crate::model::Id;
use crate::model::object::Variable;
use std::ffi::{c_ulong, c_void};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_retain(object: Id) -> Id {
    retain(object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_release(object: Id) {
    release(object);
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_autorelease(object: Id) -> Id {
    pool::autorelease(object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_retainAutorelease(object: Id) -> Id {
    pool::autorelease(retain(object))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_storeStrong(variable: Option<&Variable>, object: Id) -> Id {
    accessor::store_strong(variable?, object);
    object
}

/// Defines an exported function that also gets the address to which it will return.
macro_rules! with_return_address {
    ($($name:ident($object:ident, $address:ident) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[unsafe(naked)]
        pub extern "C-unwind" fn $name(object: Id) -> Id {
            extern "C-unwind" fn body($object: Id, $address: usize) -> Id $body
            pass_return_address!(1, body)
        }
    )*};
}

with_return_address! {
    objc_autoreleaseReturnValue(object, returns_to) { pool::autorelease_result(object, returns_to) }
    objc_retainAutoreleaseReturnValue(object, returns_to) { pool::autorelease_result(retain(object), returns_to) }
    objc_retainAutoreleasedReturnValue(object, claimed_at) {
        // SAFETY: the macro passes the return address.
        unsafe { pool::claim_result(object, claimed_at) }
    }
    objc_unsafeClaimAutoreleasedReturnValue(object, claimed_at) {
        // SAFETY: as above.
        unsafe { pool::discard_result(object, claimed_at) }
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_autoreleasePoolPush() -> *mut c_void {
    pool::push()
}

/// # Safety
/// `token` came from `objc_autoreleasePoolPush`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_autoreleasePoolPop(token: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { pool::pop(token) };
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_arc_autorelease_count_np() -> c_ulong {
    pool::pending(|_| true) as c_ulong
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_arc_autorelease_count_for_object_np(object: Id) -> c_ulong {
    pool::pending(|pooled| Some(pooled) == object) as c_ulong
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_retain_fast_np(object: Id) -> Id {
    ownership::retain_without_message(object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_release_fast_np(object: Id) {
    ownership::release_without_message(object);
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_release_fast_no_destroy_np(object: Id) -> bool {
    object
        .zip(object.and_then(own_counter))
        .is_some_and(|(object, counter)| ownership::drop_owner_for_caller(object, counter))
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootTryRetain(object: Id) -> bool {
    object.is_some_and(|object| own_counter(object).is_none_or(Counter::retain_unless_dying))
}

/// An object that is never counted has as many owners as there can be.
#[unsafe(no_mangle)]
pub extern "C" fn object_getRetainCount_np(object: Id) -> usize {
    object.map_or(0, |object| own_counter(object).map_or(State::MOST_OWNERS, |counter| counter.state().owners()))
}
