//! The types of a method's result and arguments.

use super::c_types::{Str, copy_text, fill};
use super::methods::MethodRef;
use crate::model::encoding;
use crate::sys::fatal;
use std::ffi::{c_char, c_uint};
use std::ptr;

/// The result's type, then each argument's.
fn parts(method: MethodRef) -> impl Iterator<Item = &'static [u8]> {
    let types = method.and_then(|method| method.types).map_or(&b""[..], |types| types.bytes());
    encoding::signature_parts(types).map(|part| part.unwrap_or_else(|error| fatal!("{error}")))
}

fn argument(method: MethodRef, index: c_uint) -> Option<&'static [u8]> {
    parts(method).nth(index as usize + 1)
}

/// Pads with zeroes, and leaves a text that fills the buffer unterminated, as `strncpy` does.
unsafe fn write(part: Option<&[u8]>, buffer: *mut c_char, size: usize) {
    if !buffer.is_null() {
        // SAFETY: the callers' promise.
        unsafe {
            buffer.write_bytes(0, size);
            fill(buffer.cast(), size, part.unwrap_or_default());
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getTypeEncoding(method: MethodRef) -> Str<'static> {
    method?.types
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getNumberOfArguments(method: MethodRef) -> c_uint {
    parts(method).skip(1).count() as c_uint
}

#[unsafe(no_mangle)]
pub extern "C" fn method_get_number_of_arguments(method: MethodRef) -> c_uint {
    parts(method).skip(1).count() as c_uint
}

#[unsafe(no_mangle)]
pub extern "C" fn method_copyReturnType(method: MethodRef) -> *mut c_char {
    parts(method).next().map_or(ptr::null_mut(), copy_text)
}

#[unsafe(no_mangle)]
pub extern "C" fn method_copyArgumentType(method: MethodRef, index: c_uint) -> *mut c_char {
    argument(method, index).map_or(ptr::null_mut(), copy_text)
}

/// # Safety
/// `buffer` is null or has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn method_getReturnType(method: MethodRef, buffer: *mut c_char, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { write(parts(method).next(), buffer, size) };
}

/// # Safety
/// `buffer` is null or has `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn method_getArgumentType(method: MethodRef, index: c_uint, buffer: *mut c_char, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { write(argument(method, index), buffer, size) };
}
