//! Properties in clang's legacy format, which has flags where the others have an attribute string.

use crate::loader::records::{Name, list_header};
use crate::model::{List, Property, attributes, encoding};
use crate::sys::Text;

list_header!(Properties of Entry { count: i32, _next: usize });

#[repr(C)]
pub struct Entry {
    name: Text<'static>,
    flags: u16,
    getter_name: Name,
    getter_types: Name,
    setter_name: Name,
    _setter_types: Name,
}

const READ_ONLY: u16 = 0x1;
const NAMES_GETTER: u16 = 0x2;
const RETAIN: u16 = 0x10;
const COPY: u16 = 0x20;
const NONATOMIC: u16 = 0x40;
const NAMES_SETTER: u16 = 0x80;
const SYNTHESIZED: u16 = 0x100;
const DYNAMIC: u16 = 0x200;
const WEAK: u16 = 0x800;
const STRONG: u16 = 0x1000;

impl Entry {
    /// The gnustep-1 ABI packs a zero, the name's offset, and the attributes before the name.
    fn packed(&self) -> Option<Property> {
        let start = self.name.as_ptr();
        // SAFETY: no real name is empty, so a leading zero means this packing.
        (self.name.first_byte() == 0).then(|| unsafe {
            let attributes = Text::from_ptr(start.add(2))?;
            // The offset has one byte, so it overflows for long attributes; the name follows them.
            Some(Property::new(Text::from_ptr(start.add(attributes.bytes().len() + 3))?, attributes))
        })?
    }

    fn attributes(&self) -> Vec<u8> {
        let has = |flags: u16| self.flags & flags != 0;
        let bare = |is_present: bool| is_present.then_some(&b""[..]);
        let named = |flag, name: Name| name.filter(|_| has(flag)).map(Text::bytes);
        let result_type = self.getter_types.and_then(|types| encoding::signature_parts(types.bytes()).next()?.ok());
        let all: [(&[u8], _); 9] = [
            (b"T", result_type),
            (b"R", bare(has(READ_ONLY))),
            (b"C", bare(has(COPY))),
            (b"&", bare(has(RETAIN | STRONG))),
            (b"W", bare(has(WEAK))),
            // A protocol's properties have both bits.
            (b"D", bare(has(DYNAMIC) && !has(SYNTHESIZED))),
            (b"N", bare(has(NONATOMIC))),
            (b"G", named(NAMES_GETTER, self.getter_name)),
            (b"S", named(NAMES_SETTER, self.setter_name)),
        ];
        attributes::join(all.into_iter().filter_map(|(name, value)| Some((name, value?))))
    }
}

pub fn convert(entries: List<Entry>) -> List<Property> {
    let convert =
        |entry: &Entry| entry.packed().unwrap_or_else(|| Property::new(entry.name, Text::leak(&entry.attributes())));
    List::leak(entries.iter().map(convert).collect())
}
