//! Type encodings, as clang and gcc emit them.
//!
//! [`syntax`] reads the grammar; the other modules measure, split and compare with it. Every
//! operation takes time linear in the text it passes over, and types nest at most [`MAX_DEPTH`] deep.
//!
//! Some encodings do not determine a layout. Packing, `_Alignas` and, outside ivar types, a
//! bit-field's lack of a name leave no trace, so such types are measured as their plain
//! counterparts. Apple's bit-field form has no storage type, so `unsigned` is assumed. clang writes
//! a space for `_Float16` and `__float128`, and nothing at all for a vector.

#![forbid(unsafe_code)]

mod compare;
mod error;
mod layout;
mod signature;
mod syntax;

#[cfg(test)]
mod tests;

pub use compare::{normal_signature, same_signature};
pub use error::{Error, Problem};
pub use layout::{Layout, Member, RecordLayout, layout_of, measure};
pub use signature::{block_as_method, signature_parts, without_class_names};
pub use syntax::{Cursor, skip_offset, skip_qualifiers, skip_type};

/// How many pointers, arrays, records and block signatures may enclose a type.
pub const MAX_DEPTH: usize = 128;
