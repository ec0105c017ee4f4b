//! Reads debugging information for the runtime, which loads this only when diagnostics are on.

use std::ffi::{CString, c_char, c_void};
use std::os::unix::ffi::OsStrExt;
use std::ptr;

/// `function` may be null. Both strings last only for the call.
type Visit = extern "C" fn(context: *mut c_void, function: *const c_char, file: *const c_char, line: u32);

/// Visits the line of the instruction at `address` in each function that was inlined there,
/// innermost first, and then in the function itself.
#[unsafe(no_mangle)]
pub extern "C" fn objc_source_lines(address: usize, visit: Visit, context: *mut c_void) {
    // `resolve` takes a return address, and steps back from it.
    backtrace::resolve(ptr::without_provenance_mut(address + 1), |symbol| {
        let function = symbol.name().and_then(|name| CString::new(name.as_bytes()).ok());
        if let Some(file) = symbol.filename().and_then(|file| CString::new(file.as_os_str().as_bytes()).ok()) {
            let function = function.as_ref().map_or(ptr::null(), |name| name.as_ptr());
            visit(context, function, file.as_ptr(), symbol.lineno().unwrap_or(0));
        }
    });
}
