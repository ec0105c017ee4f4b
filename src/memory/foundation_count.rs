//! The last release of an object that Debian's Foundation counts.
//!
//! Its count is the word before the object, and holds the owners beyond the first. Its own last
//! release leaves that word zero, as for a live object, so a weak load could revive one that is about
//! to be freed. A program that is linked for this Foundation therefore releases through this file.
//! Retains stay the Foundation's. `clang-fixtures/foundation/` pins all this against the real library.
//!
//! A weak load is an owner in the object's side record while it sends `-retain`. A release that finds
//! the word zero takes an owner from that record instead, which leaves the object to the load. So
//! neither waits for the other, and a class may take its own lock in both methods.

use super::count::Released;
use super::ownership::report_over_release;
use super::{instance, side_count, weak};
use crate::dispatch::send;
use crate::model::{Object, Sel, known};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// `NSExtraRefCount`.
pub type ExtraOwners = unsafe extern "C" fn(NonNull<c_void>) -> usize;

/// Whether the Foundation keeps its count where this file does.
///
/// # Safety
/// The Foundation allocates its own objects, and so reads only what is just before one.
pub unsafe fn is_as_expected(extra_owners: ExtraOwners) -> bool {
    const COUNT: usize = 1 << 40 | 41;
    let header_and_object = [0, 0, 0, COUNT, 0];
    // SAFETY: the caller's promise, and the last word stands for the object.
    unsafe { extra_owners(NonNull::from_ref(&header_and_object).cast::<usize>().add(4).cast()) == COUNT }
}

/// Returns true if that was the last owner. Weak references to the object are then nil.
///
/// # Safety
/// The Foundation allocated the object, and the caller owns it.
unsafe fn drop_owner(object: Object) -> bool {
    // SAFETY: the caller's promise.
    let count = unsafe { object.as_non_null().cast::<AtomicIsize>().sub(1).as_ref() };
    // ORDERING: each release publishes its owner's writes, and the last acquires them all, among them
    // any side record.
    let drop_extra_owner = || count.fetch_update(AcqRel, Acquire, |extra| (extra > 0).then(|| extra - 1)).is_ok();
    if drop_extra_owner() {
        return false;
    }
    // Only a weak load can add an owner now. It begins and ends under the record's lock.
    let released = side_count::with_existing_count(object.address(), |record| {
        if record.state().is_dying() {
            Released::TooOften
        } else if drop_extra_owner() {
            Released::StillOwned
        } else {
            record.release()
        }
    });
    match released {
        Some(Released::Last) => _ = side_count::remove(object.address()),
        Some(Released::TooOften) => report_over_release(object),
        Some(Released::StillOwned) | None => {}
    }
    released.is_none_or(|released| released == Released::Last)
}

/// `NSDecrementExtraRefCountWasZero`, whose caller goes on to send `-dealloc`.
///
/// # Safety
/// As for [`drop_owner`].
pub unsafe fn drop_owner_for_caller(object: Object) -> bool {
    // SAFETY: the caller's promise.
    let was_last = unsafe { drop_owner(object) };
    if was_last {
        weak::watch_dealloc(object.class());
    }
    was_last
}

/// `-release`, for `NSObject` and `NSProxy`. Runs user code.
///
/// # Safety
/// As for [`drop_owner`].
pub unsafe extern "C-unwind" fn release(object: Object, _: Sel) {
    // SAFETY: the caller's promise, and `-dealloc` takes no arguments.
    unsafe {
        if drop_owner(object) {
            instance::during_dealloc(object, || send(object, known::DEALLOC));
        }
    }
}
