//! The tracing trampoline for x86_64.

use crate::diagnostics::tracing::{Call, enter, leave};
use crate::model::Imp;
use memoffset::offset_of;
use std::arch::{global_asm, is_x86_feature_detected};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The x87, SSE, AVX and lower AVX-512 registers, for `xsave`.
const SAVED_STATE: u32 = 0x47;
const STATE_BYTES: usize = 2688;

// ORDERING: set before any hook is.
static HAS_XSAVE: AtomicBool = AtomicBool::new(false);

pub fn start() {
    HAS_XSAVE.store(is_x86_feature_detected!("xsave"), Relaxed);
}

global_asm!(
    ".hidden {enter}, {leave}, {has_xsave}",
    include_str!("tracing.s"),
    call_size = const size_of::<Call>(),
    method = const offset_of!(Call, method),
    tag_mask = const crate::model::object::TAG_MASK,
    saved_state = const SAVED_STATE,
    state_bytes = const STATE_BYTES,
    enter = sym enter,
    leave = sym leave,
    has_xsave = sym HAS_XSAVE,
);

unsafe extern "C" {
    fn objc_traced_call();
}

pub fn trampoline() -> Imp {
    Imp::of(objc_traced_call as _)
}
