//! What `packaging/startup/foundation-start.c` calls. No header declares these.
//!
//! That object defines the blocks functions itself, so it needs other names for the runtime's.

use super::language::MUTATION_HANDLER;
use crate::blocks::{self, captures, captures::Captured};
use crate::edit::foundation;
use crate::memory::foundation_count::{self, ExtraOwners};
use crate::model::Object;
use crate::model::block::Block;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;

/// # Safety
/// `extra_owners` is the Foundation's `NSExtraRefCount`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_foundation_start(extra_owners: ExtraOwners, code_in_image: *const c_void) {
    // SAFETY: the caller's promise.
    unsafe { foundation::adopt(extra_owners) };
    foundation::linking::check(code_in_image.addr());
    // The runtime's `objc_enumerationMutation` may have been linked first, and the Foundation's throws.
    if let Some(function) =
        foundation::own_function(c"objc_enumerationMutation").filter(|_| MUTATION_HANDLER.get().is_none())
    {
        // SAFETY: it takes the collection, as a handler does.
        MUTATION_HANDLER.replace(Some(unsafe { function.cast() }));
    }
    foundation::ivar_offsets::fill(code_in_image.addr());
}

/// # Safety
/// The Foundation allocated the object, and the caller owns it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn _objc_foundation_drop_owner(object: Object) -> bool {
    // SAFETY: the caller's promise.
    unsafe { foundation_count::drop_owner_for_caller(object) }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn _objc_foundation_block_release(block: Option<Block>) {
    block.into_iter().for_each(blocks::release);
}

/// # Safety
/// `flags` is the compiler's description of `captured`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_foundation_block_object_assign(
    field: &mut MaybeUninit<Captured>,
    captured: Captured,
    flags: c_int,
) {
    // SAFETY: the caller's promise.
    unsafe { captures::keep(field, captured, flags) };
}

/// # Safety
/// `flags` is the compiler's description of `captured`.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn _objc_foundation_block_object_dispose(captured: Captured, flags: c_int) {
    // SAFETY: the caller's promise.
    captured.into_iter().for_each(|captured| unsafe { captures::let_go(captured, flags) });
}
