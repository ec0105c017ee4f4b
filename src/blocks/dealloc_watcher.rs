//! The code that stands in for a watched `-dealloc`, and marks the object as dying meanwhile.
//!
//! A lookup cannot tell a send from `-methodForSelector:`, so a program may keep a watcher, and call
//! it from a method that has since taken the original's place. Each watcher is therefore bound to
//! one implementation, for good.

use super::trampoline;
use crate::memory::instance;
use crate::model::block::{Block, Lasting};
use crate::model::hooks::DEALLOC_WATCHER;
use crate::model::runtime::Guarded;
use crate::model::{Imp, Object, Runtime, Sel, known, memo};
use crate::sys::{Map, new_map};
use std::ptr;

/// By the address of the code that each calls. None if there was no trampoline to be had.
static WATCHERS: Guarded<Map<usize, Option<Imp>>> = Guarded::new(new_map());

pub fn start() {
    DEALLOC_WATCHER.replace(Some(watcher_of));
}

fn watcher_of(dealloc: Imp) -> Option<Imp> {
    let key = dealloc.as_ptr().addr();
    let find_or_make = |runtime: &mut Runtime| {
        let make = || trampoline::make(Block::leak(Imp::of(run as _), dealloc));
        let watcher = *WATCHERS.get_mut(runtime).entry(key).or_insert_with(make);
        watcher.map_or(0, |watcher| watcher.as_ptr().expose_provenance())
    };
    Imp::new(ptr::with_exposed_provenance(memo::recall([key, known::DEALLOC.key()], find_or_make)))
}

extern "C-unwind" fn run(block: &Lasting<Imp>, object: Object) {
    // SAFETY: `-dealloc` takes no arguments.
    let dealloc = unsafe { block.capture.cast::<extern "C-unwind" fn(Object, Sel)>() };
    instance::during_dealloc(object, || dealloc(object, known::DEALLOC));
}

/// The program did not make such a block, and may not remove its trampoline.
pub(super) fn is_watcher(block: Block) -> bool {
    block.code() == Imp::of(run as _)
}
