//! Instance variables.

use crate::sys::Text;
use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Laid out as gnustep-2 emits it, so that those need no copy.
#[repr(C)]
pub struct Ivar {
    /// None for an unnamed bit-field.
    pub name: Option<Text<'static>>,
    pub types: Option<Text<'static>>,
    /// The variable that compiled code reads.
    offset: &'static AtomicI32,
    /// Zero where the compiler does not say.
    pub size: u32,
    /// Ownership in bits 0 and 1, and the base-2 logarithm of the alignment in bits 3 to 8.
    flags: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ownership {
    /// Not compiled with ARC, or not an object.
    Unknown,
    Strong,
    Weak,
    Unretained,
}

describe!(ivar { name: offset_of!(Ivar, name), types: offset_of!(Ivar, types), offset: offset_of!(Ivar, offset) });

impl Ivar {
    pub fn new(
        name: Option<Text<'static>>,
        types: Option<Text<'static>>,
        offset: &'static AtomicI32,
        size: u32,
        alignment: usize,
        ownership: Ownership,
    ) -> Self {
        Self { name, types, offset, size, flags: ownership as u32 | alignment.max(1).ilog2() << 3 }
    }

    pub fn offset(&self) -> isize {
        // ORDERING: final before the class is registered.
        self.offset.load(Relaxed) as isize
    }

    /// Some offset variables are read-only, so this writes only what differs.
    pub fn set_offset(&self, offset: isize) {
        if offset != self.offset() {
            self.offset.store(offset as i32, Relaxed);
        }
    }

    /// The offset of each word: an array of references has several.
    pub fn word_offsets(&self) -> impl Iterator<Item = isize> {
        (self.offset()..self.offset() + self.size.max(1) as isize).step_by(size_of::<usize>())
    }

    pub fn alignment(&self) -> usize {
        1 << (self.flags >> 3 & 0x3f)
    }

    pub fn ownership(&self) -> Ownership {
        [Ownership::Unknown, Ownership::Strong, Ownership::Weak, Ownership::Unretained][self.flags as usize & 3]
    }
}
