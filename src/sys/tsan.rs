//! Tells ThreadSanitizer of the order that the runtime gives a program's threads.
//!
//! It sees none of this library's atomics, only its calls to `malloc`, `memcpy` and the like. So
//! locks, counts, `+initialize` and new methods each release and acquire an address here.

use super::weak_import::weak_import;
use std::ffi::{c_char, c_int};

weak_import!(objc_tsan_acquire = __tsan_acquire: extern "C" fn(usize));
weak_import!(objc_tsan_release = __tsan_release: extern "C" fn(usize));
weak_import!(objc_tsan_stop_looking = AnnotateIgnoreWritesBegin: extern "C" fn(*const c_char, c_int));
weak_import!(objc_tsan_resume_looking = AnnotateIgnoreWritesEnd: extern "C" fn(*const c_char, c_int));

#[inline(always)]
pub fn is_present() -> bool {
    objc_tsan_acquire.is_some()
}

/// Comes after the load or exchange that it describes.
#[inline(always)]
pub fn acquire<T>(address: *const T) {
    if let Some(acquire) = objc_tsan_acquire {
        tell(acquire, address.addr());
    }
}

/// Comes before the store that it describes.
#[inline(always)]
pub fn release<T>(address: *const T) {
    if let Some(release) = objc_tsan_release {
        tell(release, address.addr());
    }
}

#[cold]
#[inline(never)]
fn tell(function: extern "C" fn(usize), address: usize) {
    function(address);
}

/// While one exists, this thread's accesses are not checked. It covers the making of data that is
/// then read without a lock, such as a selector's name.
pub struct Unchecked(());

impl Unchecked {
    #[inline(always)]
    pub fn begin() -> Self {
        annotate(objc_tsan_stop_looking);
        Self(())
    }
}

impl Drop for Unchecked {
    #[inline(always)]
    fn drop(&mut self) {
        annotate(objc_tsan_resume_looking);
    }
}

/// Other libraries define the annotations too, for their own use.
#[inline(always)]
fn annotate(annotation: Option<extern "C" fn(*const c_char, c_int)>) {
    if is_present()
        && let Some(annotation) = annotation
    {
        annotation(c"libobjc".as_ptr(), 0);
    }
}
