//! Ivars in the legacy format, which leaves their size and alignment to be read from their type.

use crate::loader::records::{Name, list_header};
use crate::model::encoding::{self, Layout};
use crate::model::ivar::Ownership;
use crate::model::{Ivar, List};
use std::sync::atomic::AtomicI32;

list_header!(Ivars of Entry { count: i32 });

#[repr(C)]
pub struct Entry {
    name: Name,
    types: Name,
    offset: AtomicI32,
}

/// One bit for each ivar. With bit 0 set the rest are the bits; otherwise this is null, or points
/// to a 32-bit count and that many 32-bit words.
#[repr(transparent)]
pub struct Bitmap(*const u32);

impl Bitmap {
    fn has(&self, index: usize) -> bool {
        if self.0.addr() & 1 != 0 || self.0.is_null() {
            return self.0.addr().checked_shr(index as u32 + 1).is_some_and(|bits| bits & 1 != 0);
        }
        // SAFETY: the count says how many words follow it.
        let words = unsafe { std::slice::from_raw_parts(self.0.add(1), self.0.read() as usize) };
        words.get(index / 32).is_some_and(|word| word >> (index % 32) & 1 != 0)
    }
}

/// A size of zero stands for one that is not known for sure.
fn layout_of(types: &[u8]) -> Layout {
    match types.first() {
        // clang writes nothing for a vector.
        None | Some(b'b') => Layout { size: 0, align: 1 },
        Some(first) => {
            let Layout { size, align } = encoding::layout_of(types).unwrap_or(Layout { size: 0, align: 1 });
            // Packing and C++ base classes leave no trace in an encoding.
            Layout { size: if b"{([".contains(first) { 0 } else { size }, align }
        }
    }
}

/// `bitmaps` say which ivars are strong and which weak.
pub fn convert(entries: List<Entry>, bitmaps: Option<[&Bitmap; 2]>) -> List<Ivar> {
    let convert = |(index, entry): (usize, &'static Entry)| {
        let ownership = match bitmaps {
            Some([strong, _]) if strong.has(index) => Ownership::Strong,
            Some([_, weak]) if weak.has(index) => Ownership::Weak,
            _ => Ownership::Unknown,
        };
        let layout = layout_of(entry.types.map_or(b"b", |types| types.bytes()));
        Ivar::new(entry.name, entry.types, &entry.offset, layout.size as u32, layout.align, ownership)
    };
    List::leak(entries.iter().enumerate().map(convert).collect())
}
