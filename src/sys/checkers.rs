//! Finds out whether a memory checker is watching the process.

use super::weak_import::weak_import;
use super::{tsan, valgrind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

// Every sanitizer that supplies `malloc` has this.
weak_import!(objc_sanitizer_allocator = __sanitizer_get_allocated_size: unsafe extern "C" fn(usize) -> usize);

/// True if a tool may search the heap for leaks. The answer never changes.
#[inline(always)]
pub fn look_for_leaks() -> bool {
    objc_sanitizer_allocator.is_some() && !tsan::is_present() || valgrind::is_running()
}

// ORDERING: set while the runtime starts, or before the program starts its threads.
static HEAP_IS_WATCHED: AtomicBool = AtomicBool::new(false);

pub fn detect() {
    HEAP_IS_WATCHED.store(objc_sanitizer_allocator.is_some() || valgrind::is_running(), Relaxed);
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
