//! Keeps the images that have registered metadata mapped, even after `dlclose`.
//!
//! Reopening an image with `RTLD_NODELETE` does that, but `dlopen` also runs the outstanding
//! constructors of all that the image needs. An image registers from its first constructor, so where
//! libraries need each other that would start one too early. glibc does not unload an image that has
//! a thread-local destructor pending, though. So registering adds one, which reopens the image when
//! the registering thread ends.

use super::Image;
use crate::sys::lock::{Mutex, Rank};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_void};
use std::ptr;

pub struct Pinned {
    oldest_first: Vec<Image>,
    /// Indexes into that list.
    by_start: BTreeMap<usize, usize>,
}

pub static PINNED: Mutex<Pinned> =
    Mutex::new(Rank::Leaf, Pinned { oldest_first: Vec::new(), by_start: BTreeMap::new() });

impl Pinned {
    pub fn iter(&self) -> impl Iterator<Item = &Image> {
        self.oldest_first.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.oldest_first.is_empty()
    }

    pub fn at(&self, address: usize) -> Option<&Image> {
        let (_, &index) = self.by_start.range(..=address).next_back()?;
        Some(&self.oldest_first[index]).filter(|image| image.contains(address))
    }
}

impl Image {
    /// Like [`Self::at`], and keeps the image mapped. Takes the dynamic loader's main lock.
    pub fn pin(address: usize) -> Option<Self> {
        unsafe extern "C" {
            fn __cxa_thread_atexit_impl(
                destructor: unsafe extern "C" fn(*mut c_void),
                argument: *mut c_void,
                in_image: *const c_void,
            ) -> c_int;
        }

        unsafe extern "C" fn reopen(path: *mut c_void) {
            // SAFETY: the path lives as long as its image, and with RTLD_NOLOAD nothing new is loaded.
            unsafe { libc::dlopen(path.cast(), libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE) };
        }

        if let Some(known) = PINNED.lock().at(address) {
            return Some(known.clone());
        }
        let image = Self::at(address)?;
        if !image.is_executable {
            let path = image.path.as_ptr().cast_mut().cast();
            // SAFETY: `reopen` takes a path and is never unloaded. glibc only compares the address.
            unsafe { __cxa_thread_atexit_impl(reopen, path, ptr::without_provenance(address)) };
        }
        let pinned = &mut *PINNED.lock();
        pinned.by_start.insert(image.span.start, pinned.oldest_first.len());
        pinned.oldest_first.push(image.clone());
        Some(image)
    }
}
