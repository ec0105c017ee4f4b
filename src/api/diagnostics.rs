//! Diagnostics from inside a program. cbindgen makes `<objc/diagnostics.h>` from this file.

use super::c_types::Selector;
use crate::diagnostics::{self, reports, tracing};
use crate::sys::{Text, warning};
use std::ffi::{c_char, c_int, c_long};

/// Turns on the switches in `switches`, which is written as `OBJC_DIAGNOSTICS` is. They add to those
/// already on, and see only what happens afterwards, so call this before starting threads.
/// Returns 0, or prints the cause and returns `EINVAL`.
///
/// # Safety
/// `switches` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_diagnostics_enable(switches: *const c_char) -> c_int {
    // SAFETY: the caller's promise.
    let switches = unsafe { Text::from_ptr(switches) }.ok_or_else(|| "the switches are null".to_owned());
    match switches.and_then(|switches| diagnostics::enable(switches.bytes())) {
        Ok(()) => 0,
        Err(error) => {
            warning!("objc_diagnostics_enable: {error}");
            libc::EINVAL
        }
    }
}

fn count_if_on(count: impl FnOnce() -> Option<usize>) -> c_long {
    diagnostics::options().leaks.then(count).flatten().map_or(-1, |count| count as c_long)
}

/// How many retain cycles there are now, or -1 if `leaks` is off. Prints nothing.
#[unsafe(no_mangle)]
pub extern "C" fn objc_diagnostics_count_cycles() -> c_long {
    count_if_on(|| reports::count_cycles((objc_diagnostics_count_cycles as *const ()).addr()))
}

/// How many instances of exactly the class named are alive, or -1 if `leaks` is off. A null name
/// counts every object, heap block and `__block` variable.
///
/// # Safety
/// `class_name` is null or a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_diagnostics_count_live(class_name: *const c_char) -> c_long {
    // SAFETY: the caller's promise.
    let name = unsafe { Text::from_ptr(class_name) }.map(|name| name.to_string());
    count_if_on(|| reports::count_live(name.as_deref()))
}

/// How many mistakes `check` has reported, or -1 if it is off.
#[unsafe(no_mangle)]
pub extern "C" fn objc_diagnostics_count_findings() -> c_long {
    if diagnostics::options().check { reports::count_findings() as c_long } else { -1 }
}

/// Writes now the reports that are otherwise written only at exit. Returns the number of cycles
/// and findings, and with `fail-on-leaks` of lost objects too.
#[unsafe(no_mangle)]
pub extern "C" fn objc_diagnostics_report() -> c_long {
    // As a tail call it would not find this frame on the stack.
    std::hint::black_box(reports::report((objc_diagnostics_report as *const ()).addr(), false)) as c_long
}

/// `<objc/hooks.h>` declares this one.
///
/// cbindgen:ignore
#[unsafe(no_mangle)]
pub extern "C" fn objc_registerTracingHook(selector: Selector, hook: Option<tracing::Hook>) -> c_int {
    let Some(selector) = selector else { return libc::EINVAL };
    tracing::set_hook(selector, hook);
    diagnostics::observe();
    0
}
