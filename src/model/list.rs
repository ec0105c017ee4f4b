//! An array of metadata records, left where the compiler put it.

use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::ptr::NonNull;

/// Records that each begin with a `T`, `stride` bytes apart.
pub struct List<T> {
    start: NonNull<T>,
    stride: u32,
    len: u32,
}

describe!(list {
    size: size_of::<List<()>>(),
    start: offset_of!(List<()>, start),
    stride: offset_of!(List<()>, stride),
    length: offset_of!(List<()>, len),
});

// SAFETY: a list stands for `&'static [T]`.
unsafe impl<T: Sync> Send for List<T> {}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { start: NonNull::dangling(), stride: 0, len: 0 }
    }
}

impl<T: 'static> List<T> {
    /// # Safety
    /// There are `len` valid records at `start`, and they outlive every use of the list.
    pub unsafe fn new(start: NonNull<T>, stride: usize, len: usize) -> Self {
        Self { start, stride: stride as u32, len: len as u32 }
    }

    /// A list that is never freed.
    pub fn leak(records: Vec<T>) -> Self {
        Self::of(Box::leak(records.into_boxed_slice()))
    }

    pub fn of(records: &'static [T]) -> Self {
        // SAFETY: the slice is `len` records that live for ever.
        unsafe { Self::new(NonNull::from(records).cast(), size_of::<T>(), records.len()) }
    }

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub fn start(self) -> NonNull<T> {
        self.start
    }

    pub fn stride(self) -> usize {
        self.stride as usize
    }

    /// Each record's address, for a reader that rewrites them.
    pub fn pointers(self) -> impl DoubleEndedIterator<Item = NonNull<T>> + Clone {
        // SAFETY: `new` was promised `len` records.
        (0..self.len()).map(move |index| unsafe { self.start.byte_add(index * self.stride()) })
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'static T> + Clone {
        // SAFETY: `new` was promised valid records that outlive their users.
        self.pointers().map(|record| unsafe { record.as_ref() })
    }
}
