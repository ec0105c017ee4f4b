//! Where the C calling convention puts a method's result.

use super::layout::{Shape, leaf, shape};
use super::syntax::{self, Context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReturnKind {
    /// In integer or vector registers, or no result at all.
    Registers,
    /// Through a pointer from the caller: a hidden first argument on x86_64, x8 on aarch64.
    Memory { size: usize },
    /// On the x87 stack: `long double` on x86_64.
    X87,
    /// As two values on the x87 stack: `_Complex long double` on x86_64.
    X87Pair,
}

/// How the first type of a signature is returned on this CPU; in registers if it is malformed.
///
/// This is an estimate, and dispatch must not use it: packing, a C++ destructor or a vector's width
/// can each change the answer and leave no trace in the encoding.
pub fn return_kind(types: &[u8]) -> ReturnKind {
    if cfg!(target_arch = "x86_64") { on_x86_64(types) } else { on_aarch64(types) }
}

fn result_shape(mut types: &[u8]) -> Option<Shape> {
    shape(&mut types, Context::TOP).ok()
}

pub(super) fn on_x86_64(mut types: &[u8]) -> ReturnKind {
    let Some(result) = result_shape(types) else {
        return ReturnKind::Registers;
    };
    syntax::skip_qualifiers(&mut types);
    let memory = ReturnKind::Memory { size: result.size };
    match result.size {
        17.. if types.starts_with(b"jD") => ReturnKind::X87Pair,
        17.. => memory,
        16 if result.leaves == leaf::LONG_DOUBLE => ReturnKind::X87,
        16 if result.leaves & leaf::OVERLAID_LONG_DOUBLE != 0 => memory,
        _ => ReturnKind::Registers,
    }
}

pub(super) fn on_aarch64(types: &[u8]) -> ReturnKind {
    let Some(result) = result_shape(types) else {
        return ReturnKind::Registers;
    };
    // Up to four floating-point values or short vectors of one kind go in a register each.
    let largest_in_registers = match result.leaves {
        leaf::DOUBLE | leaf::VECTOR_8 => 4 * 8,
        leaf::LONG_DOUBLE | leaf::VECTOR_16 => 4 * 16,
        _ => 16,
    };
    match result.size {
        size if size > largest_in_registers => ReturnKind::Memory { size },
        _ => ReturnKind::Registers,
    }
}
