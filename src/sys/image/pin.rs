//! Keeps the images that have registered metadata mapped, even after `dlclose`.
//!
//! Reopening an image with `RTLD_NODELETE` does that, but `dlopen` also runs the outstanding
//! constructors of all that the image needs. Those have finished, unless libraries need each other.
//! Such an image gets a thread-local destructor in the meantime, which keeps glibc from unloading it,
//! and which reopens it when the registering thread ends.

use super::Image;
use super::dynamic::needs_itself;
use crate::sys::lock::{Mutex, Rank};
use crate::sys::thread_exit::run_at_thread_end;
use std::collections::BTreeMap;
use std::ffi::c_void;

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
        unsafe extern "C" fn reopen(path: *mut c_void) {
            // SAFETY: the path lives as long as its image, and with RTLD_NOLOAD nothing new is loaded.
            unsafe { libc::dlopen(path.cast(), libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE) };
        }

        if let Some(known) = PINNED.lock().at(address) {
            return Some(known.clone());
        }
        let image = Self::at(address)?;
        let path = image.path.as_ptr().cast_mut().cast();
        // SAFETY: `reopen` takes a path, and is never unloaded.
        unsafe {
            match image.is_executable {
                true => {}
                false if needs_itself(address) => _ = run_at_thread_end(reopen, path, address),
                false => reopen(path),
            }
        }
        let pinned = &mut *PINNED.lock();
        pinned.by_start.insert(image.span.start, pinned.oldest_first.len());
        pinned.oldest_first.push(image.clone());
        Some(image)
    }
}
