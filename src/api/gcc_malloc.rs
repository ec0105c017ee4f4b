//! The allocation functions of GCC's runtime: the C library's, except that they cannot fail.

use crate::sys::fatal;
use std::ffi::c_void;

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
    // SAFETY: the caller's promise.
    or_stop(unsafe { libc::realloc(memory, size) }, 1, size)
}

/// # Safety
/// As for `free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_free(memory: *mut c_void) {
    // SAFETY: the caller's promise.
    unsafe { libc::free(memory) };
}
