//! C's side of the API: its types, and results that the caller frees.

use crate::model::{ClassRef, Sel};
use crate::sys::Text;
use std::ffi::{c_char, c_uint};
use std::mem::MaybeUninit;
use std::ptr;

pub type Class = Option<ClassRef>;
pub type Selector = Option<Sel>;
pub type Str<'a> = Option<Text<'a>>;
/// Where the caller may want a result stored.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// A `BOOL` argument, which may be any byte. A result is a `bool`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bool(pub u8);

impl Bool {
    #[inline(always)]
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

#[inline]
pub fn give<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// `items` in `malloc` memory, then an all-zero entry and `extra_bytes`. Null if there are no
/// items or no memory.
pub fn copy_list_with_room<T>(items: Vec<T>, extra_bytes: usize, count: Out<'_, c_uint>) -> *mut T {
    let size = (items.len() + 1) * size_of::<T>() + extra_bytes;
    // SAFETY: `calloc` has no preconditions.
    let list = if items.is_empty() { ptr::null_mut() } else { unsafe { libc::calloc(1, size) }.cast::<T>() };
    give(count, if list.is_null() { 0 } else { items.len() as c_uint });
    if !list.is_null() {
        // SAFETY: the list has room for them all.
        items.into_iter().enumerate().for_each(|(index, item)| unsafe { list.add(index).write(item) });
    }
    list
}

pub fn copy_list<T>(items: Vec<T>, count: Out<'_, c_uint>) -> *mut T {
    copy_list_with_room(items, 0, count)
}

/// A C string in `malloc` memory, or null if there is none.
pub fn copy_text(bytes: &[u8]) -> *mut c_char {
    // SAFETY: no more than the slice is read.
    unsafe { libc::strndup(bytes.as_ptr().cast(), bytes.len()) }
}

/// Stores as many of `items` as fit, and returns how many that is.
///
/// # Safety
/// `buffer` is null or has room for `capacity` of them.
pub unsafe fn fill<T: Copy>(buffer: *mut T, capacity: usize, items: &[T]) -> usize {
    let count = if buffer.is_null() { 0 } else { capacity.min(items.len()) };
    // SAFETY: the caller's promise.
    unsafe { buffer.copy_from_nonoverlapping(items.as_ptr(), count) };
    count
}
