//! Sets the runtime up as its library loads, and keeps it usable across `fork`.

use crate::blocks::{dealloc_watcher, trampoline::TRAMPOLINES};
use crate::diagnostics;
use crate::dispatch::{cpu, initialize};
use crate::edit::builtin;
use crate::memory;
use crate::model::runtime::RUNTIME_LOCK;
use crate::model::{Runtime, selector::ARENA};
use crate::sys::fork::{self, AllLocks};
use crate::sys::{allocator::ALLOCATOR, image, report, thread};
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
        dealloc_watcher::start();
        cpu::start();
        crate::sys::debugger::start();
        builtin::install(&mut Runtime::lock());
        diagnostics::start();
        fork::start();
        // SAFETY: the library is never unloaded, so the handlers stay callable.
        unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork_in_child)) };
    });
}

static ALL_LOCKS: AllLocks = AllLocks::new(&[
    &memory::STRIPES,
    &image::WALKERS,
    &RUNTIME_LOCK,
    &ARENA,
    &image::PINNED,
    &TRAMPOLINES,
    &diagnostics::Locks,
    &memory::LEAF_LOCKS,
    &ALLOCATOR,
]);

// A signal handler may fork, so these allocate nothing and wait for no lock that their thread holds.

extern "C" fn before_fork() {
    ALL_LOCKS.reserve();
}

extern "C" fn after_fork() {
    ALL_LOCKS.end_reservation();
}

extern "C" fn after_fork_in_child() {
    ALL_LOCKS.end_reservation_in_child();
    if !thread::is_alone() && RUNTIME_LOCK.raw().is_free() {
        initialize::forget_other_threads();
    }
    diagnostics::start_afresh();
}
