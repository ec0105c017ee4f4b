//! Why an encoding was refused.

use std::fmt;

use super::MAX_DEPTH;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Problem {
    Truncated,
    Unexpected(u8),
    TooDeep,
    TooLarge,
    BadAlignment,
    NotARecord,
    UnknownSize,
}

impl Problem {
    /// The complaint about finding `byte` where it cannot be.
    pub(super) fn found(byte: u8) -> Self {
        match byte {
            0 => Self::Truncated,
            _ => Self::Unexpected(byte),
        }
    }
}

/// A [`Problem`] with the text that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Error<'a> {
    pub encoding: &'a [u8],
    pub problem: Problem,
}

/// Keeps a message about an enormous encoding readable.
const QUOTED_BYTES: usize = 200;

impl fmt::Display for Error<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = self.encoding.get(..QUOTED_BYTES).unwrap_or(self.encoding);
        let cut = shown.len() < self.encoding.len();
        let ellipsis = if cut { "..." } else { "" };
        write!(f, "type encoding \"{}{ellipsis}\" ", shown.escape_ascii())?;
        match self.problem {
            Problem::Truncated => f.write_str("ends too early"),
            Problem::Unexpected(byte) => write!(f, "has an unexpected '{}'", byte.escape_ascii()),
            Problem::TooDeep => write!(f, "nests more than {MAX_DEPTH} levels deep"),
            Problem::TooLarge => f.write_str("describes a type that is too large"),
            Problem::BadAlignment => f.write_str("has an alignment that is not a power of two"),
            Problem::NotARecord => f.write_str("is not a struct or a union"),
            Problem::UnknownSize => f.write_str("does not tell the type's size"),
        }
    }
}

impl std::error::Error for Error<'_> {}
