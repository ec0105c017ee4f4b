//! How a message returns its result, for giving zero to a message to nil or one that is dropped.

use crate::model::Sel;
use crate::model::encoding::{ReturnKind, return_kind};
use crate::sys::Text;

/// Goes by the selector's own types alone.
#[inline(always)]
pub fn declared_result(selector: Sel) -> ReturnKind {
    // Messages to nil are common, and nearly all of them return one of these.
    const PLAIN: u128 = byte_set(b"v@#:*^cCsSiIlLqQBfd");
    match selector.types() {
        Some(types) if PLAIN.checked_shr(types.first_byte().into()).is_none_or(|bits| bits & 1 == 0) => {
            parsed_result(types)
        }
        _ => ReturnKind::Registers,
    }
}

const fn byte_set(bytes: &[u8]) -> u128 {
    if let [first, rest @ ..] = bytes { 1 << *first | byte_set(rest) } else { 0 }
}

#[cold]
fn parsed_result(types: Text<'_>) -> ReturnKind {
    return_kind(types.bytes())
}

/// Goes by the selector's types, or else by those of its name, provided that they all agree.
#[inline]
pub fn likely_result(selector: Sel) -> ReturnKind {
    if selector.types().is_some() { declared_result(selector) } else { result_by_name(selector) }
}

#[cold]
fn result_by_name(selector: Sel) -> ReturnKind {
    let mut kinds = selector.known_types().map(|types| return_kind(types.bytes()));
    let first = kinds.next().unwrap_or(ReturnKind::Registers);
    if kinds.all(|kind| kind == first) { first } else { ReturnKind::Registers }
}

/// For a caller that is known to expect its result in memory.
pub fn result_in_memory(_: Sel) -> ReturnKind {
    ReturnKind::Memory { size: 0 }
}

/// Where the assembly for a result in memory ends up. Leaves a result of unknown size as it is.
///
/// # Safety
/// `result` is where the caller of a message named by `selector` expects its result.
pub(super) unsafe extern "C" fn clear_result(result: *mut u8, selector: Sel) -> *mut u8 {
    if let ReturnKind::Memory { size } = likely_result(selector) {
        // SAFETY: the caller made room for the type that the selector returns.
        unsafe { result.write_bytes(0, size) };
    }
    result
}
