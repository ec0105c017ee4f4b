//! Per-thread state, reached without a call.
//!
//! The block is initial-exec thread-local storage. When the library is loaded by `dlopen` that
//! comes out of a reserve in which glibc allows each library 144 bytes, so anything else goes in
//! `per_thread`. Every field starts as zero.

use super::debugger::describe;
use memoffset::offset_of;
use std::arch::global_asm;
use std::cell::Cell;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

#[repr(C)]
pub struct Thread {
    pub pool: PoolState,
    /// The object whose `-autorelease` override is running.
    pub autoreleasing: Cell<usize>,
    /// The object that the runtime is sending `-retain` or `-release`, plus how many such sends are nested.
    pub counting: Cell<usize>,
    /// The innermost running exception handler.
    pub handler: Cell<*mut c_void>,
    pub stage: Cell<Stage>,
    pub heap_cache: Cell<*mut c_void>,
    /// The list in `per_thread`.
    pub(super) rare: Cell<*mut c_void>,
}

/// The stack of autoreleased objects.
#[repr(C)]
pub struct PoolState {
    pub objects: Cell<*mut c_void>,
    pub len: Cell<usize>,
    /// `capacity` while a pool is open and otherwise zero, so that one test covers both.
    pub limit: Cell<usize>,
    pub capacity: Cell<usize>,
    /// Where the function that autoreleased the top object as its result returned to. Zero after
    /// any other change to the stack.
    pub returned_to: Cell<usize>,
    /// What every token of this thread starts with.
    pub token_tag: Cell<usize>,
    pub is_open: Cell<bool>,
    pub has_warned: Cell<bool>,
}

describe!(pool {
    objects: offset_of!(Thread, pool) + offset_of!(PoolState, objects),
    length: offset_of!(Thread, pool) + offset_of!(PoolState, len);
    thread_offset: super::debugger::THREAD_STATE,
});

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub enum Stage {
    /// Owns nothing that needs cleaning up.
    Fresh = 0,
    /// Has its exit handler armed.
    Running,
    /// Has begun its exit handler.
    Exiting,
}

global_asm!(
    ".pushsection .tbss.objc_thread_state,\"awT\",@nobits",
    ".p2align 4",
    ".globl objc_thread_state",
    ".hidden objc_thread_state",
    ".type objc_thread_state, @tls_object",
    ".size objc_thread_state, {size}",
    "objc_thread_state: .zero {size}",
    ".popsection",
    size = const size_of::<Thread>(),
);

/// The calling thread's state. It is not `Sync`, so the reference cannot leave the thread.
#[inline(always)]
pub fn current() -> &'static Thread {
    #[cfg(feature = "loom")]
    if let Some(block) = std::model::thread_block() {
        // SAFETY: it is zeroed, and lasts as long as the model's thread.
        return unsafe { &*block };
    }
    // SAFETY: that is this thread's copy of the block above, which is zeroed, and zero is valid for every field.
    unsafe { &*std::ptr::with_exposed_provenance(crate::arch::machine::thread_state()) }
}

/// A non-zero number that no other living thread has.
#[inline(always)]
pub fn id() -> usize {
    std::ptr::from_ref(current()).addr()
}

/// True until the process first creates a thread. Until then, atomic instructions are not needed.
#[inline(always)]
pub fn is_alone() -> bool {
    // ORDERING: glibc clears the byte in the only thread, before it creates the second.
    alone_flag().load(Relaxed) != 0
}

#[inline(always)]
pub fn alone_flag() -> &'static AtomicU8 {
    unsafe extern "C" {
        safe static __libc_single_threaded: AtomicU8;
    }
    &__libc_single_threaded
}

/// Sets `cell` until the result is dropped.
pub fn replace_for_scope<T: Copy>(cell: &Cell<T>, value: T) -> impl Drop {
    let outer = cell.replace(value);
    super::Finally(move || cell.set(outer))
}
