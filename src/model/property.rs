//! Declared properties.

use crate::sys::Text;
use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::ffi::c_char;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

/// The first two words of a property in the gnustep-2 and Apple formats.
#[repr(C)]
pub struct Property {
    pub name: Text<'static>,
    attributes: AtomicPtr<c_char>,
}

describe!(property { name: offset_of!(Property, name), attributes: offset_of!(Property, attributes) });

impl Property {
    pub fn new(name: Text<'static>, attributes: Text<'static>) -> Self {
        Self { name, attributes: AtomicPtr::new(attributes.as_ptr().cast_mut()) }
    }

    pub fn attributes(&self) -> Text<'static> {
        // SAFETY: the compiler or `set_attributes` stored a lasting string.
        // ORDERING: Acquire pairs with `set_attributes`.
        unsafe { Text::from_ptr(self.attributes.load(Acquire)) }.unwrap_or(Text::new(c""))
    }

    pub fn set_attributes(&self, attributes: Text<'static>) {
        // ORDERING: Release pairs with `attributes`.
        self.attributes.store(attributes.as_ptr().cast_mut(), Release);
    }
}
