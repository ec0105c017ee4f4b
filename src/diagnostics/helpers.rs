//! Loads the libraries that only the diagnostics need.

use crate::sys::allocator::ALLOCATOR;
use crate::sys::image::Image;
use crate::sys::weak_import::weak_import;
use objc_report::analysis::{self, Analysis};
use std::alloc::GlobalAlloc;
use std::ffi::{CStr, CString, OsStr, c_void};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

/// Looks in the first of `files` that loads. They are relative to the runtime's folder. Takes the dynamic
/// loader's lock, which a report may be in no position to do.
pub fn find(files: &[&str], symbol: &CStr) -> Option<NonNull<c_void>> {
    let runtime = Image::at((find as *const ()).addr()).filter(|image| !image.is_executable)?;
    let runtime = std::fs::canonicalize(OsStr::from_bytes(runtime.path.bytes())).ok()?;
    let mut paths =
        files.iter().filter_map(|file| CString::new(runtime.with_file_name(file).into_os_string().into_vec()).ok());
    // SAFETY: the names are C strings. The program must not find an error of ours in `dlerror`.
    unsafe {
        let library = paths.find_map(|path| NonNull::new(libc::dlopen(path.as_ptr(), libc::RTLD_NOW)));
        let found = library.and_then(|library| NonNull::new(libc::dlsym(library.as_ptr(), symbol.as_ptr())));
        libc::dlerror();
        found
    }
}

// Nothing refers to this, so the link of the shared library drops the analysis. The static library's link
// keeps it, under the name below.
std::arch::global_asm!(
    ".pushsection .data.rel.ro.objc_own_analysis,\"aw\"",
    ".p2align 3",
    ".globl objc_own_analysis",
    ".hidden objc_own_analysis",
    "objc_own_analysis: .8byte {}",
    ".popsection",
    sym analysis::ANALYSIS,
);
weak_import!(OBJC_LINKED_ANALYSIS = objc_linked_analysis: &'static NonNull<c_void>);

/// The second is where cargo leaves it.
const ANALYSIS_FILES: &[&str] = &["libobjc-rs/analysis.so", "libobjc_analysis.so"];

static ANALYSIS: OnceLock<&'static Analysis> = OnceLock::new();
static HIDDEN_HANDLER: OnceLock<&'static AtomicUsize> = OnceLock::new();

/// See `crates/analysis/src/hidden_handler.rs`.
pub fn hidden_handler() -> Option<&'static AtomicUsize> {
    HIDDEN_HANDLER.get().copied()
}

pub fn load_analysis() {
    /// `crates/analysis/src/lib.rs` has the contract.
    type Open = extern "C" fn(u64, &&'static (dyn GlobalAlloc + Sync)) -> Option<&'static Analysis>;
    let load = || {
        let open = find(ANALYSIS_FILES, c"objc_open_analysis")?;
        // SAFETY: the variable has this type, and the library stays loaded.
        _ = HIDDEN_HANDLER.set(unsafe { find(ANALYSIS_FILES, c"objc_hidden_handler")?.cast().as_ref() });
        // SAFETY: the function has this type.
        unsafe { std::mem::transmute::<NonNull<c_void>, Open>(open)(analysis::interface(), &(&ALLOCATOR as _)) }
    };
    // SAFETY: that is the word above.
    let linked = OBJC_LINKED_ANALYSIS.map(|analysis| unsafe { analysis.cast().as_ref() });
    _ = linked.or_else(load).map(|analysis| ANALYSIS.set(analysis));
}

pub fn analysis() -> Result<&'static Analysis, &'static str> {
    ANALYSIS.get().copied().ok_or("libobjc-rs/analysis.so is missing from beside the runtime, or is from another build")
}
