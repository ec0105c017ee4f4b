//! Whether two signatures describe the same call.

use super::syntax::{self, Context, Head, Record, between};
use super::{Problem, signature_parts};

/// Whether `a` and `b` are equal but for what varies between compilers and headers: offsets,
/// qualifiers, quoted names, block signatures, the spelling of `BOOL`, of `char *` and of a
/// bit-field, and the fields of a record that is only pointed to. False if either is malformed.
pub fn same_signature(a: &[u8], b: &[u8]) -> bool {
    let (mut a, mut b) = (signature_parts(a), signature_parts(b));
    loop {
        match (a.next(), b.next()) {
            (None, None) => return true,
            (Some(Ok(a)), Some(Ok(b))) if a == b || same_type(a, b) => {}
            _ => return false,
        }
    }
}

fn same_type(a: &[u8], b: &[u8]) -> bool {
    Pair { a, b }.same([Context::TOP; 2], false) == Ok(true)
}

/// Two types, read in step. After a difference the positions mean nothing.
struct Pair<'a> {
    a: &'a [u8],
    b: &'a [u8],
}

fn is_byte(code: u8) -> bool {
    matches!(code, b'c' | b'C' | b'B')
}

fn points_to_byte(pointee: &mut &[u8], context: Context) -> Result<bool, Problem> {
    let head = syntax::head(pointee, context.pointee())?;
    Ok(matches!(head, Head::Scalar(code) if is_byte(code)))
}

fn same_tag(a: Record<&[u8]>, b: Record<&[u8]>) -> bool {
    a.closer == b.closer && between(a.name.0, a.name.1) == between(b.name.0, b.name.1)
}

impl Pair<'_> {
    fn same(&mut self, contexts: [Context; 2], pointed_to: bool) -> Result<bool, Problem> {
        let a = syntax::head(&mut self.a, contexts[0])?;
        let b = syntax::head(&mut self.b, contexts[1])?;
        let same = match (a, b) {
            (Head::Pointer, Head::Pointer) => {
                return self.same(contexts.map(Context::pointee), true);
            }
            (Head::Pointer, Head::Scalar(b'*')) => return points_to_byte(&mut self.a, contexts[0]),
            (Head::Scalar(b'*'), Head::Pointer) => return points_to_byte(&mut self.b, contexts[1]),
            (Head::Array(a), Head::Array(b)) => {
                return Ok(a == b && self.same_element(contexts, pointed_to)?);
            }
            (Head::Vector(a), Head::Vector(b)) => {
                return Ok(a == b && self.same_element(contexts, pointed_to)?);
            }
            (Head::Record(a), Head::Record(b)) if !(pointed_to || a.opaque || b.opaque) => {
                return Ok(same_tag(a, b) && self.same_fields(contexts, a.closer)?);
            }
            (Head::Record(a), Head::Record(b)) => same_tag(a, b) && (pointed_to || a.opaque == b.opaque),
            (Head::Scalar(a), Head::Scalar(b)) => a == b || (is_byte(a) && is_byte(b)),
            (Head::Complex(a), Head::Complex(b)) => a == b,
            (Head::BitField(a), Head::BitField(b)) => a.width == b.width,
            (Head::Object { .. }, Head::Object { .. })
            | (Head::Block, Head::Block)
            | (Head::Missing, Head::Missing) => true,
            _ => false,
        };
        syntax::walk_rest(&mut self.a, a, contexts[0], &mut syntax::ignore)?;
        syntax::walk_rest(&mut self.b, b, contexts[1], &mut syntax::ignore)?;
        Ok(same)
    }

    fn same_element(&mut self, contexts: [Context; 2], pointed_to: bool) -> Result<bool, Problem> {
        if !self.same(contexts.map(Context::element), pointed_to)? {
            return Ok(false);
        }
        syntax::expect(&mut self.a, b']')?;
        syntax::expect(&mut self.b, b']')?;
        Ok(true)
    }

    fn same_fields(&mut self, contexts: [Context; 2], closer: u8) -> Result<bool, Problem> {
        loop {
            let a = syntax::next_field(&mut self.a, closer)?;
            let b = syntax::next_field(&mut self.b, closer)?;
            let (Some(a), Some(b)) = (a, b) else {
                return Ok(a == b);
            };
            if !self.same([contexts[0].field(a), contexts[1].field(b)], false)? {
                return Ok(false);
            }
        }
    }
}
