//! Who looks after autorelease pools: the runtime, or a Foundation.

use super::ClassRef;
use super::class::RawClass;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

pub const CLASS_NAME: &std::ffi::CStr = c"NSAutoreleasePool";

// ORDERING: both are set while the Foundation loads, before it can be used.
static DELEGATE: AtomicPtr<RawClass> = AtomicPtr::new(null_mut());
static HAS_FOUNDATION: AtomicBool = AtomicBool::new(false);

/// The pool class of a Foundation that keeps its own pools, which the runtime then uses too.
#[inline(always)]
pub fn delegate() -> Option<ClassRef> {
    // SAFETY: `set` stores a class or null.
    unsafe { ClassRef::from_ptr(DELEGATE.load(Relaxed)) }
}

/// A Foundation decides for itself what to say about a missing pool.
pub fn has_foundation() -> bool {
    HAS_FOUNDATION.load(Relaxed)
}

pub fn set(delegate: Option<ClassRef>, has_foundation: bool) {
    DELEGATE.store(delegate.map_or(null_mut(), ClassRef::as_ptr), Relaxed);
    HAS_FOUNDATION.store(has_foundation, Relaxed);
}
