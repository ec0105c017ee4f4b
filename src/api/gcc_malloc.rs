//! The allocation functions of GCC's runtime: the C library's, except that they cannot fail.
//!
//! There, `class_createInstance` gives memory that these take, so here they take the heap's too.

use crate::memory::{allocation, instance};
use crate::model::Object;
use crate::sys::fatal;
use std::ffi::c_void;
use std::ptr::NonNull;

fn or_stop(memory: *mut c_void, count: usize, size: usize) -> *mut c_void {
    let bytes = count as u128 * size as u128;
    if memory.is_null() && bytes != 0 {
        fatal!("out of memory: cannot allocate {bytes} bytes");
    }
    memory
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_malloc(size: usize) -> *mut c_void {
    // SAFETY: `malloc` has no preconditions.
    or_stop(unsafe { libc::malloc(size) }, 1, size)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_atomic_malloc(size: usize) -> *mut c_void {
    objc_malloc(size)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: `calloc` has no preconditions.
    or_stop(unsafe { libc::calloc(count, size) }, count, size)
}

/// # Safety
/// As for `realloc`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_realloc(memory: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller's promise, and no more is copied than either block holds.
    unsafe {
        let Some(capacity) = NonNull::new(memory).and_then(allocation::capacity) else {
            return or_stop(libc::realloc(memory, size), 1, size);
        };
        let moved = objc_malloc(size.max(1));
        moved.copy_from_nonoverlapping(memory, size.min(capacity));
        objc_free(memory);
        moved
    }
}

/// # Safety
/// As for `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_free(memory: *mut c_void) {
    // SAFETY: the caller's promise. Only the address is used as an object.
    unsafe { Object::from_ptr(memory).into_iter().for_each(|object| instance::free_without_destructing(object)) };
}
