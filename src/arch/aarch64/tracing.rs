//! The tracing trampoline for aarch64.

use crate::diagnostics::tracing::{Call, enter, leave};
use crate::model::Imp;
use memoffset::offset_of;
use std::arch::global_asm;

/// Every CPU has the same argument registers, so there is nothing to detect.
pub fn start() {}

global_asm!(
    ".hidden {enter}, {leave}",
    include_str!("tracing.s"),
    frame = const 224 + size_of::<Call>().next_multiple_of(16),
    method = const offset_of!(Call, method),
    enter = sym enter,
    leave = sym leave,
);

unsafe extern "C" {
    fn objc_traced_call();
}

pub fn trampoline() -> Imp {
    Imp::of(objc_traced_call as _)
}
