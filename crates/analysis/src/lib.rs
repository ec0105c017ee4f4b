//! Keeps the leak analysis out of the shared runtime, which loads this only when diagnostics are on.
//!
//! The two pass Rust values to each other. That is sound because one `cargo build` links the same compiled
//! `libobjc-report` into both, which the runtime checks, and because they use one allocator.

mod hidden_handler;

use objc_report::analysis::{self, ANALYSIS, Analysis};
use std::alloc::{GlobalAlloc, Layout};
use std::sync::OnceLock;

type Allocator = &'static (dyn GlobalAlloc + Sync);

struct RuntimesAllocator(OnceLock<Allocator>);

#[global_allocator]
static ALLOCATOR: RuntimesAllocator = RuntimesAllocator(OnceLock::new());

// SAFETY: each call goes on to the one allocator, and nothing is allocated before that is known.
unsafe impl GlobalAlloc for RuntimesAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.0.wait().alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.0.wait().alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { self.0.wait().dealloc(memory, layout) }
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { self.0.wait().realloc(memory, layout, size) }
    }
}

/// None unless the caller has the same [`analysis::interface`].
#[unsafe(no_mangle)]
pub extern "C" fn objc_open_analysis(interface: u64, allocator: &Allocator) -> Option<&'static Analysis> {
    (interface == analysis::interface()).then(|| {
        ALLOCATOR.0.get_or_init(|| *allocator);
        &ANALYSIS
    })
}
