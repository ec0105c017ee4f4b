//! Finds out whether a memory checker is watching the process.

use std::arch::{asm, global_asm};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

global_asm!(
    ".weak __sanitizer_get_allocated_size",
    ".pushsection .data.rel.ro.objc_sanitizer_allocator,\"aw\"",
    ".p2align 3",
    ".globl objc_sanitizer_allocator",
    ".hidden objc_sanitizer_allocator",
    "objc_sanitizer_allocator: .8byte __sanitizer_get_allocated_size",
    ".popsection",
);

unsafe extern "C" {
    /// Non-zero if a sanitizer supplies `malloc`.
    safe static objc_sanitizer_allocator: usize;
}

/// Valgrind's client request 0x1001. On a real CPU the rotations cancel out and the answer stays 0.
fn runs_on_valgrind() -> bool {
    let request = [0x1001_usize, 0, 0, 0, 0, 0];
    let mut answer = 0_usize;
    // SAFETY: the sequence leaves every register but the answer as it was.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") request.as_ptr(), inout("rdx") answer, options(nostack),
        );
        #[cfg(target_arch = "aarch64")]
        asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61", "orr x10, x10, x10",
            in("x4") request.as_ptr(), inout("x3") answer, options(nostack),
        );
    }
    answer != 0
}

// ORDERING: set while the runtime starts, or before the program starts its threads.
static HEAP_IS_WATCHED: AtomicBool = AtomicBool::new(false);

pub fn detect() {
    HEAP_IS_WATCHED.store(objc_sanitizer_allocator != 0 || runs_on_valgrind(), Relaxed);
}

/// For a checker inside the runtime.
pub fn start_watching() {
    HEAP_IS_WATCHED.store(true, Relaxed);
}

/// True if every freed object should go straight back to `free`, where a tool can see it.
#[inline]
pub fn watch_the_heap() -> bool {
    HEAP_IS_WATCHED.load(Relaxed)
}
