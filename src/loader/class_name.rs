//! The name of a class that may not have been loaded yet, whatever its format.

use super::records::Name;
use crate::model::ClassRef;
use crate::sys::Text;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::Relaxed;

/// Where the name word of every class in Apple's format points until it is loaded.
#[unsafe(export_name = "_objc_empty_cache")]
static EMPTY_CACHE: [usize; 2] = [0; 2];

/// Where the name is in the record from [`apple_class_data`].
pub const APPLE_NAME_OFFSET: usize = 24;

/// The record that describes a class of Apple's format. None for another format, or once it is loaded.
pub fn apple_class_data(class: ClassRef) -> Option<NonNull<()>> {
    let raw = class.raw();
    let is_unloaded = raw.name.load(Relaxed).addr() == EMPTY_CACHE.as_ptr().addr();
    NonNull::new(ptr::with_exposed_provenance_mut(raw.flags.load(Relaxed) as usize)).filter(|_| is_unloaded)
}

pub fn name_of(class: ClassRef) -> Name {
    match apple_class_data(class) {
        // SAFETY: the compiler put the name there.
        Some(data) => unsafe { data.byte_add(APPLE_NAME_OFFSET).cast().read() },
        // SAFETY: the other formats, and registered classes, have their name here.
        None => unsafe { Text::from_ptr(class.raw().name.load(Relaxed)) },
    }
}
