//! Sets the runtime up as its library loads, and keeps it usable across `fork`.

use crate::blocks::trampoline::TRAMPOLINES;
use crate::diagnostics;
use crate::dispatch::{cpu, initialize};
use crate::edit::builtin;
use crate::memory;
use crate::model::runtime::RUNTIME_LOCK;
use crate::model::{Runtime, selector::ARENA};
use crate::sys::fork::AllLocks;
use crate::sys::{allocator::ALLOCATOR, image, report};
use std::sync::Once;

/// Programs may use priorities from 101, so this also comes first in a static link.
#[used]
#[cfg(not(test))]
#[unsafe(link_section = ".init_array.00100")]
static CONSTRUCTOR: extern "C" fn() = start;

/// The loader's entry points call this too: a preloaded library starts after those that it serves.
pub extern "C" fn start() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        if !cfg!(test) {
            report::abort_on_panic();
        }
        memory::start();
        cpu::start();
        builtin::install(&mut Runtime::lock());
        diagnostics::start();
        // SAFETY: the library is never unloaded, so the handlers stay callable.
        unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork_in_child)) };
    });
}

static ALL_LOCKS: AllLocks = AllLocks::new(&[
    &memory::STRIPES,
    &RUNTIME_LOCK,
    &ARENA,
    &image::PINNED,
    &TRAMPOLINES,
    &diagnostics::Locks,
    &memory::LEAF_LOCKS,
    &ALLOCATOR,
]);

extern "C" fn before_fork() {
    ALL_LOCKS.acquire();
    // A walker may be waiting for a thread that wants one of these locks, so wait without them.
    while image::list_is_in_use() {
        after_fork();
        std::thread::yield_now();
        ALL_LOCKS.acquire();
    }
}

extern "C" fn after_fork() {
    // SAFETY: `fork` called `before_fork` on this thread.
    unsafe { ALL_LOCKS.release() };
}

extern "C" fn after_fork_in_child() {
    after_fork();
    initialize::forget_other_threads();
    diagnostics::forget_findings();
}
