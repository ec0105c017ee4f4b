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

/// True if a tool has put its own `malloc` in place, to see every object come and go.
pub fn replace_malloc() -> bool {
    objc_sanitizer_allocator.is_some() || valgrind::is_running()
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
