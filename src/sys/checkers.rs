//! Finds out whether a memory checker is watching the process.

use super::tsan;
use super::weak_import::weak_import;
use crate::arch::machine;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

// Every sanitizer that supplies `malloc` has this.
weak_import!(objc_sanitizer_allocator = __sanitizer_get_allocated_size: unsafe extern "C" fn(usize) -> usize);

#[inline]
pub fn is_under_valgrind() -> bool {
    const IS_RUNNING: usize = 0x1001;
    machine::valgrind_request(IS_RUNNING) != 0
}

/// True if a tool may search the heap for leaks. The answer never changes.
#[inline(always)]
pub fn look_for_leaks() -> bool {
    objc_sanitizer_allocator.is_some() && !tsan::is_present() || is_under_valgrind()
}

/// True if a tool has put its own `malloc` in place, to see every object come and go.
pub fn replace_malloc() -> bool {
    objc_sanitizer_allocator.is_some() || is_under_valgrind()
}

// ORDERING: a thread that misses the change only goes on unwatched for a moment.
static HEAP_IS_WATCHED: AtomicBool = AtomicBool::new(false);

pub fn start_watching() {
    HEAP_IS_WATCHED.store(true, Relaxed);
}

#[inline]
pub fn diagnostics_watch_the_heap() -> bool {
    HEAP_IS_WATCHED.load(Relaxed)
}
