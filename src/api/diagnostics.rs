//! Tracing hooks.

use super::c_types::Selector;
use crate::diagnostics::{self, tracing};
use std::ffi::c_int;

#[unsafe(no_mangle)]
pub extern "C" fn objc_registerTracingHook(selector: Selector, hook: Option<tracing::Hook>) -> c_int {
    let Some(selector) = selector else { return libc::EINVAL };
    tracing::set_hook(selector, hook);
    diagnostics::observe();
    0
}
