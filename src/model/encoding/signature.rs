//! Method and block signatures: the result type and frame size, then each argument and its offset.

use std::iter;

use super::syntax::{self, Context, Cursor, between};
use super::{Error, Problem};

/// The result type and then each argument's, with qualifiers and without offsets. A vector from
/// clang is an empty part. Nothing follows an error.
pub fn signature_parts(types: &[u8]) -> impl Iterator<Item = Result<&[u8], Error<'_>>> {
    let mut rest = types;
    let mut frame: Option<Frame> = None;
    let mut vectors = 0;
    iter::from_fn(move || {
        if vectors > 0 {
            vectors -= 1;
            return Some(Ok(&types[..0]));
        }
        if rest.peek() == 0 {
            return None;
        }
        let (part, offset) = match next_part(&mut rest, &mut syntax::ignore) {
            Ok(found) => found,
            Err(problem) => {
                rest = &[];
                let encoding = types;
                return Some(Err(Error { encoding, problem }));
            }
        };
        match &mut frame {
            Some(frame) => vectors = frame.vectors_in(offset),
            None => frame = Some(Frame::new(offset)),
        }
        Some(Ok(part))
    })
}

/// Reads a type and its offset, and returns the text of each.
fn next_part<'a>(
    rest: &mut &'a [u8],
    annotated: &mut impl FnMut(&'a [u8], &'a [u8]),
) -> Result<(&'a [u8], &'a [u8]), Problem> {
    let start = *rest;
    syntax::walk(rest, Context::TOP, annotated)?;
    let end = *rest;
    syntax::skip_offset(rest);
    if rest.len() == start.len() {
        return Err(Problem::found(rest.peek()));
    }
    Ok((between(start, end), between(end, rest)))
}

/// Finds clang's vector arguments, of which only the offsets are written: in `v32@0:816` the
/// selector is at 8 and a vector at 16.
struct Frame {
    size: usize,
    /// The offset of the latest argument.
    reached: usize,
}

impl Frame {
    fn new(size: &[u8]) -> Self {
        Self { size: decimal(size).unwrap_or(0), reached: 0 }
    }

    /// How many offsets follow the first in `digits`.
    fn vectors_in(&mut self, digits: &[u8]) -> usize {
        let padded = matches!(digits, [b'0', _, ..]);
        let (vectors, reached) = match decimal(digits) {
            Some(offset) if offset <= self.size && !padded => (0, offset),
            _ => self.split(digits).unwrap_or((0, self.reached)),
        };
        self.reached = reached;
        vectors
    }

    /// Cuts `digits` into rising offsets within the frame, each as short as it can be. Returns how
    /// many follow the first, and the last.
    fn split(&self, digits: &[u8]) -> Option<(usize, usize)> {
        let (mut count, mut least, mut offset) = (0usize, self.reached, 0);
        for &digit in digits {
            offset = append_digit(offset, digit).filter(|&offset| offset < self.size)?;
            if offset >= least {
                (count, least, offset) = (count + 1, offset + 1, 0);
            } else if offset == 0 {
                return None;
            }
        }
        (offset == 0 && count > 0).then(|| (count - 1, least - 1))
    }
}

fn append_digit(value: usize, digit: u8) -> Option<usize> {
    let digit = char::from(digit).to_digit(10)?;
    value.checked_mul(10)?.checked_add(digit as usize)
}

fn decimal(digits: &[u8]) -> Option<usize> {
    digits.iter().copied().try_fold(0, append_digit)
}

/// An extended signature in its plain form, with no class names and no block signatures. The text
/// from a malformed spot on is kept as it is.
pub fn without_class_names(types: &[u8]) -> Vec<u8> {
    let mut plain = Vec::with_capacity(types.len());
    let mut uncopied = types;
    let mut omit = |start, end| {
        plain.extend_from_slice(between(uncopied, start));
        uncopied = end;
    };
    let mut rest = types;
    while next_part(&mut rest, &mut omit).is_ok() {}
    plain.extend_from_slice(uncopied);
    plain
}

/// The signature of a method that calls a block with `self` and then its own arguments. None
/// unless the block's first argument is an object.
pub fn block_as_method(signature: &[u8]) -> Option<Vec<u8>> {
    let plain = without_class_names(signature);
    let mut rest = &plain[..];
    let mut next = || next_part(&mut rest, &mut syntax::ignore).ok();
    let ((result, frame_size), (_, block_offset), (receiver, receiver_offset)) = (next()?, next()?, next()?);
    let pieces = [result, frame_size, b"@", block_offset, b":", receiver_offset, rest];
    matches!(receiver.first(), Some(b'@' | b'#')).then(|| pieces.concat())
}
