//! Observes a program from the side, through `model::events`.

mod stack;
pub mod tracing;

use crate::edit::hierarchy;
use crate::model::block::Block;
use crate::model::events::{self, Event, Observer};
use crate::model::{ClassRef, Imp, Object, Runtime, Sel, registry};
use crate::sys::fork::LockSet;
use crate::sys::lock::RawLock;
use std::ffi::c_void;
use std::ptr::NonNull;

struct Diagnostics;

impl Observer for Diagnostics {
    fn notice(&self, _event: Event) {}

    fn watches_sends(&self, selector: Sel) -> bool {
        tracing::hook_for(selector).is_some()
    }

    fn watches_counts(&self) -> bool {
        false
    }

    fn intercept(&self, receiver: Object, class: ClassRef, selector: Sel, method: Imp) -> Imp {
        tracing::intercept(receiver, class, selector, method)
    }

    fn copy_block(&self, _original: Block, _memory: NonNull<c_void>, copy: &mut dyn FnMut()) {
        copy();
    }

    fn adopts_freed(&self, _memory: NonNull<c_void>, _allocation: NonNull<c_void>) -> bool {
        false
    }
}

/// Has every class decide again which fast paths it may take.
pub fn observe() {
    events::install(&Diagnostics);
    let mut runtime = Runtime::lock();
    for root in registry::all_classes(&runtime).into_iter().filter(|class| class.superclass().is_none()) {
        hierarchy::refill_caches(&mut runtime, root);
    }
}

/// For `fork`. They are leaves, and none nests in another.
pub struct Locks;

impl LockSet for Locks {
    fn lock_at(&self, index: usize) -> Option<&RawLock> {
        [tracing::TRACING.raw()].get(index).copied()
    }
}
