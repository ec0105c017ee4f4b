//! Finding the code for a message: caches, `+initialize`, resolving and forwarding.

pub mod cache;
pub mod cached_names;
pub mod forward;
pub mod initialize;
pub mod lookup;
pub mod messenger;
pub mod reentry;
pub mod slot;

pub use crate::arch::messengers as cpu;
pub use lookup::responds;
pub use messenger::ReturnKind;

use crate::model::{Imp, Object, Sel};

#[inline(always)]
fn route(receiver: Object, selector: Sel) -> (Object, Imp) {
    match cache::sendable(receiver.class(), selector) {
        Some(imp) => (receiver, imp),
        None => forward::route(receiver, receiver.class(), selector).finish(ReturnKind::Registers),
    }
}

/// Sends a message with no arguments. Runs user code.
///
/// # Safety
/// The method takes no arguments and returns an `R` that fits in a register.
#[inline(always)]
pub unsafe fn send<R>(receiver: Object, selector: Sel) -> R {
    let (receiver, imp) = route(receiver, selector);
    // SAFETY: the caller's promise.
    unsafe { imp.cast::<extern "C-unwind" fn(Object, Sel) -> R>()(receiver, selector) }
}

/// Sends a message with one argument. Runs user code.
///
/// # Safety
/// The method takes an `A` and returns an `R` that fits in a register.
#[inline(always)]
pub unsafe fn send_with<A, R>(receiver: Object, selector: Sel, argument: A) -> R {
    let (receiver, imp) = route(receiver, selector);
    // SAFETY: the caller's promise.
    unsafe { imp.cast::<extern "C-unwind" fn(Object, Sel, A) -> R>()(receiver, selector, argument) }
}
