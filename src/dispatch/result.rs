//! How a message returns its result, for giving zero to a message to nil or one that is dropped.

use crate::model::Sel;
use crate::model::encoding::{ReturnKind, return_kind};

/// Goes by the selector's own types alone.
#[inline]
pub fn declared_result(selector: Sel) -> ReturnKind {
    match selector.types() {
        // Messages to nil are common, and nearly all of them return one of these.
        Some(types) if !matches!(types.first_byte(), b'v' | b'@' | b'C' | b'c' | b'i' | b'I' | b'q' | b'Q' | b'#') => {
            return_kind(types.bytes())
        }
        _ => ReturnKind::Registers,
    }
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
