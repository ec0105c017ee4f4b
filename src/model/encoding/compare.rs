//! Whether two signatures describe the same call.

use super::syntax::{self, Context, Head, between};
use super::{Problem, signature_parts};

/// Whether `a` and `b` have the same [`normal_signature`]. False if either is malformed.
pub fn same_signature(a: &[u8], b: &[u8]) -> bool {
    normal_signature(a).is_some_and(|a| Some(a) == normal_signature(b))
}

/// A signature without what varies between compilers and headers: offsets, qualifiers, quoted
/// names, block signatures, the spelling of `BOOL`, of `char *` and of a bit-field, and the fields
/// of a record that is only pointed to. It is for comparing and hashing, and is not an encoding.
/// None if the signature is malformed.
pub fn normal_signature(types: &[u8]) -> Option<Vec<u8>> {
    let mut normal = Normal(Vec::with_capacity(types.len()));
    for part in signature_parts(types) {
        normal.add_type(&mut part.ok()?, Context::TOP, false).ok()?;
    }
    Some(normal.0)
}

/// Each type's first byte says what follows it, so different types never run together alike.
struct Normal(Vec<u8>);

impl Normal {
    fn add_number(&mut self, code: u8, number: usize) {
        self.0.push(code);
        self.0.extend(number.to_le_bytes());
    }

    fn add_type(&mut self, text: &mut &[u8], context: Context, pointed_to: bool) -> Result<(), Problem> {
        let head = syntax::head(text, context)?;
        match head {
            Head::Pointer => {
                self.0.push(b'^');
                return self.add_type(text, context.pointee(), true);
            }
            Head::Array(count) => {
                self.add_number(b'[', count);
                return self.add_element(text, context, pointed_to);
            }
            Head::Vector(layout) => {
                self.add_number(b'!', layout.size);
                self.add_number(b',', layout.align);
                return self.add_element(text, context, pointed_to);
            }
            Head::Record(record) => {
                let tag = between(record.name.0, record.name.1);
                self.add_number(record.closer, tag.len());
                self.0.extend(tag);
                if !pointed_to && !record.opaque {
                    return self.add_fields(text, context, record.closer);
                }
            }
            Head::Scalar(b'*') => self.0.extend(b"^c"),
            Head::Scalar(b'C' | b'B') => self.0.push(b'c'),
            Head::Scalar(code) => self.0.push(code),
            Head::Complex(code) => self.0.extend([b'j', code]),
            Head::BitField(field) => self.add_number(b'b', field.width),
            Head::Object { .. } => self.0.push(b'@'),
            Head::Block => self.0.push(b'<'),
            Head::Missing => self.0.push(0),
        }
        syntax::walk_rest(text, head, context, &mut syntax::ignore)
    }

    fn add_element(&mut self, text: &mut &[u8], context: Context, pointed_to: bool) -> Result<(), Problem> {
        self.add_type(text, context.element(), pointed_to)?;
        syntax::expect(text, b']')
    }

    fn add_fields(&mut self, text: &mut &[u8], context: Context, closer: u8) -> Result<(), Problem> {
        self.0.push(b'=');
        while let Some(label) = syntax::next_field(text, closer)? {
            self.add_type(text, context.field(label), false)?;
        }
        self.0.push(b';');
        Ok(())
    }
}
