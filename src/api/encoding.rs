//! Measuring and stepping over type encodings.

use super::c_types::{Out, Str, give};
use crate::model::encoding::{self, Cursor, Error, Layout, Member, Problem, RecordLayout};
use crate::sys::{Text, fatal};
use std::ffi::c_uint;
use std::mem::MaybeUninit;

impl Cursor for Text<'_> {
    #[inline]
    fn peek(&self) -> u8 {
        self.first_byte()
    }

    #[inline]
    fn advance(&mut self) {
        *self = self.after_first_byte();
    }
}

fn required(types: Str<'_>) -> Text<'_> {
    types.unwrap_or_else(|| fatal!("a type encoding is null"))
}

/// These functions have no way to report an error, and a wrong size would corrupt memory.
fn or_stop<T>(types: Text<'_>, result: Result<T, Problem>) -> T {
    result.unwrap_or_else(|problem| fatal!("{}", Error { encoding: types.bytes(), problem }))
}

fn layout(types: Str<'_>) -> Layout {
    let types = required(types);
    or_stop(types, encoding::measure(types))
}

fn rounded_size(types: Str<'_>, unit: impl FnOnce(Layout) -> usize) -> usize {
    let layout = layout(types);
    or_stop(required(types), layout.size.checked_next_multiple_of(unit(layout)).ok_or(Problem::TooLarge))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_sizeof_type(types: Str<'_>) -> usize {
    layout(types).size
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_alignof_type(types: Str<'_>) -> usize {
    layout(types).align
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_aligned_size(types: Str<'_>) -> usize {
    rounded_size(types, |layout| layout.align)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_promoted_size(types: Str<'_>) -> usize {
    rounded_size(types, |_| size_of::<usize>())
}

/// The flags are those of `<objc/encoding.h>`.
#[unsafe(no_mangle)]
pub extern "C" fn objc_get_type_qualifiers(types: Str<'_>) -> c_uint {
    let (mut text, mut flags) = (required(types), 0);
    loop {
        flags |= match text.peek() {
            b'A' => 0,
            b'r' | b'n' => 0x01,
            b'o' => 0x02,
            b'N' => 0x03,
            b'O' => 0x04,
            b'R' => 0x08,
            b'V' => 0x10,
            b'|' => 0x20,
            _ => return flags,
        };
        text.advance();
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_skip_type_qualifiers(types: Str<'_>) -> Text<'_> {
    let mut text = required(types);
    encoding::skip_qualifiers(&mut text);
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_skip_typespec(types: Str<'_>) -> Text<'_> {
    let mut text = required(types);
    or_stop(text, encoding::skip_type(&mut text));
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_skip_offset(types: Str<'_>) -> Text<'_> {
    let mut text = required(types);
    encoding::skip_offset(&mut text);
    text
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_skip_argspec(types: Str<'_>) -> Text<'_> {
    // Of a vector, clang writes only the offset.
    let has_type = !required(types).peek().is_ascii_digit();
    objc_skip_offset(if has_type { Some(objc_skip_typespec(types)) } else { types })
}

/// `struct objc_struct_layout`. It has no room for the current member's place, so it describes
/// the members before that one.
#[repr(C)]
pub struct StructLayout<'a> {
    /// The record's opening bracket.
    original_type: Text<'a>,
    /// The next member, or the closing bracket.
    r#type: Text<'a>,
    /// The current member.
    prev_type: Str<'a>,
    /// In bits.
    record_size: c_uint,
    record_align: c_uint,
}

impl<'a> StructLayout<'a> {
    fn narrow(&self, value: usize) -> c_uint {
        or_stop(self.original_type, value.try_into().map_err(|_| Problem::TooLarge))
    }

    /// The record up to and with the current member, and that member.
    fn current(&self) -> (RecordLayout, Option<Member<Text<'a>>>) {
        let is_union = self.original_type.peek() == b'(';
        let mut record = RecordLayout { is_union, bits: self.record_size as usize, align: self.record_align as usize };
        let member = self.prev_type.and_then(|mut text| or_stop(self.original_type, record.next_member(&mut text)));
        (record, member)
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_layout_structure<'a>(types: Str<'a>, walk: &mut MaybeUninit<StructLayout<'a>>) {
    let original_type = objc_skip_type_qualifiers(types);
    let mut first = original_type;
    or_stop(original_type, RecordLayout::open(&mut first));
    walk.write(StructLayout { original_type, r#type: first, prev_type: None, record_size: 0, record_align: 1 });
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_layout_structure_next_member(walk: &mut StructLayout<'_>) -> bool {
    let (mut record, _) = walk.current();
    (walk.record_size, walk.record_align) = (walk.narrow(record.bits), walk.narrow(record.align));
    let start = walk.r#type;
    walk.prev_type = or_stop(walk.original_type, record.next_member(&mut walk.r#type)).map(|_| start);
    walk.prev_type.is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_layout_structure_get_info<'a>(
    walk: &StructLayout<'a>,
    offset: Out<'_, c_uint>,
    alignment: Out<'_, c_uint>,
    types: Out<'_, Text<'a>>,
) {
    let Some(member) = walk.current().1 else {
        fatal!("objc_layout_structure_get_info needs objc_layout_structure_next_member to have found a member");
    };
    give(offset, walk.narrow(member.offset));
    give(alignment, walk.narrow(member.align));
    give(types, member.encoding);
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_layout_finish_structure(
    walk: &mut StructLayout<'_>,
    size: Out<'_, c_uint>,
    alignment: Out<'_, c_uint>,
) {
    while objc_layout_structure_next_member(walk) {}
    let whole = or_stop(walk.original_type, walk.current().0.finish());
    give(size, walk.narrow(whole.size));
    give(alignment, walk.narrow(whole.align));
}
