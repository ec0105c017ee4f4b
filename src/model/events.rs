//! The one interface through which diagnostics observe the runtime.
//!
//! Only slow paths raise events. An observer gets to see the rest by having the fast paths declined:
//! it withholds cache entries, leaves `FAST_COUNT` clear, and takes away the threads' caches of free memory.

use super::block::Block;
use super::{ClassRef, Imp, Object, Sel};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::OnceLock;

/// What a piece of the runtime's heap is for.
#[derive(Clone, Copy)]
pub enum Contents {
    Instance(ClassRef),
    Block,
    /// A `__block` variable.
    Variable,
}

/// None is raised under the runtime lock or a leaf lock.
#[derive(Clone, Copy)]
pub enum Event {
    /// The search for the method starts at `class`.
    Send {
        receiver: Object,
        class: ClassRef,
        selector: Sel,
    },
    /// No method, resolver, hook or forwarding target would have the message.
    Unanswered {
        receiver: Object,
        selector: Sel,
    },
    Retain(Object),
    Release(Object),
    /// A retaining property or association is about to retain the object.
    Keep(Object),
    /// What is at `address` has no owner left, and may have been freed.
    UsedAfterLastRelease {
        address: usize,
        operation: &'static str,
    },
    /// `object_dispose` was given an object that may have been freed already.
    Dispose(Object),
    /// The memory is zeroed, and its freeing will be offered to the observer.
    Allocated {
        memory: NonNull<c_void>,
        size: usize,
        contents: Contents,
    },
    /// The caller may yet take a function's result back.
    AutoreleasedWithoutPool {
        object: Object,
        is_result: bool,
    },
    PoppedOnAnotherThread {
        token: usize,
    },
}

/// A change to the runtime's count for an object, or the promise of one.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Retain,
    Release,
    Autorelease,
    /// An autorelease of a function's result, which its caller may take back.
    Return,
}

/// Each method may be called on any thread.
pub trait Observer: Sync {
    fn notice(&self, event: Event);
    /// Comes once for each change, however many messages led to it.
    fn notice_count(&self, object: Object, change: Change);
    /// Whether every send of `selector` must take the slow path. May be asked under the runtime lock.
    fn watches_sends(&self, selector: Sel) -> bool;
    /// Whether every retain and release must take the slow path. Takes no lock.
    fn watches_counts(&self) -> bool;
    /// Whether weak loads and autoreleases must too. Takes no lock.
    fn watches_every_owner(&self) -> bool;
    /// The code to run in place of `method`. May run user code.
    fn intercept(&self, receiver: Object, class: ClassRef, selector: Sel, method: Imp) -> Imp;
    /// Calls `copy`, which fills new `memory` from `original` and runs the copy helper.
    fn copy_block(&self, original: Block, memory: NonNull<c_void>, copy: &mut dyn FnMut());
    /// True if the observer will itself give the dead `memory` back.
    fn adopts_freed(&self, memory: NonNull<c_void>) -> bool;
}

static OBSERVER: OnceLock<&'static dyn Observer> = OnceLock::new();

/// The first observer stays for good.
pub fn install(observer: &'static dyn Observer) {
    OBSERVER.get_or_init(|| observer);
}

#[inline(always)]
pub fn observer() -> Option<&'static dyn Observer> {
    OBSERVER.get().copied()
}

#[inline(always)]
pub fn raise(event: Event) {
    if let Some(observer) = observer() {
        observer.notice(event);
    }
}

#[inline(always)]
pub fn raise_count(object: Object, change: Change) {
    if let Some(observer) = observer() {
        observer.notice_count(object, change);
    }
}
