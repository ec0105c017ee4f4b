//! A list that only grows, read and extended without a lock, and so also safe across `fork`.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::{iter, ptr};

pub struct Log<T>(AtomicPtr<Entry<T>>);

struct Entry<T> {
    value: T,
    older: *const Self,
}

impl<T: Copy + Send> Log<T> {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()))
    }

    pub fn push(&self, value: T) {
        let entry = Box::into_raw(Box::new(Entry { value, older: ptr::null() }));
        // ORDERING: Release pairs with the Acquire in `iter`; as each push is a read-modify-write,
        // that also publishes all older entries.
        _ = self.0.fetch_update(Release, Relaxed, |older| {
            // SAFETY: the entry is not shared until this update succeeds.
            unsafe { (*entry).older = older };
            Some(entry)
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        // ORDERING: Acquire pairs with `push`.
        let mut next = self.0.load(Acquire).cast_const();
        iter::from_fn(move || {
            // SAFETY: entries are leaked, and never change once published.
            let entry = unsafe { next.as_ref() }?;
            next = entry.older;
            Some(entry.value)
        })
    }
}
