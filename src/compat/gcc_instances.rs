//! On GCC's runtime an instance is `malloc` memory, which the program may pass to `free`.
//!
//! A compiled class shows by its ABI that it expects this, and a subclass made at run time inherits
//! that. A root made at run time shows nothing, so it counts as GCC's if any code in the process is.
//! `clang-fixtures/memory/gcc-instances.m` pins this.

use crate::sys::image;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

// ORDERING: a module is loaded before its code can run.
static HAS_GCC_MODULE: AtomicBool = AtomicBool::new(false);

pub fn note_gcc_module() {
    HAS_GCC_MODULE.store(true, Relaxed);
}

/// Plain C has no module, but names GCC's library. Do not call this under the runtime lock.
pub fn process_has_gcc_code() -> bool {
    HAS_GCC_MODULE.load(Relaxed) || image::is_needed(c"libobjc.so.4")
}
