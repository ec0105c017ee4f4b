//! Hands each event to the diagnostics that are on.

use super::leaks::captures;
use super::{checks, live, options, sends, stats, tracing, zombies};
use crate::model::block::Block;
use crate::model::events::{Event, Observer};
use crate::model::{ClassRef, Imp, Object, Sel, known};
use crate::sys::keep_errno;
use std::ffi::c_void;
use std::ptr::NonNull;

pub struct Diagnostics;

impl Observer for Diagnostics {
    fn notice(&self, event: Event) {
        let options = options();
        match event {
            // These come most often by far, and a leak search wants little from them.
            Event::Retain(object) if options.leaks => captures::note_retain(object),
            Event::Release(object) if options.leaks => captures::note_release(object),
            _ => {}
        }
        if options.watches_sends() || matches!(event, Event::Allocated { .. }) {
            notice_fully(event);
        }
    }

    fn watches_sends(&self, selector: Sel) -> bool {
        options().watches_sends() || tracing::hook_for(selector).is_some()
    }

    fn watches_counts(&self) -> bool {
        options().leaks
    }

    fn intercept(&self, receiver: Object, class: ClassRef, selector: Sel, method: Imp) -> Imp {
        tracing::intercept(receiver, class, selector, method)
    }

    fn copy_block(&self, original: Block, memory: NonNull<c_void>, copy: &mut dyn FnMut()) {
        if options().leaks { captures::watch_copy(original, memory, copy) } else { copy() }
    }

    fn adopts_freed(&self, memory: NonNull<c_void>) -> bool {
        let _errno = keep_errno();
        let record = options().tracks_objects().then(|| live::remove(memory.addr().get())).flatten();
        // SAFETY: the heap gives up this memory, and the record is the one made for it.
        record.is_some_and(|record| options().zombies && unsafe { zombies::adopt(memory, record) })
    }
}

#[inline(never)]
fn notice_fully(event: Event) {
    let (options, _errno) = (options(), keep_errno());
    match event {
        // The runtime is about to stop the program, and says why.
        Event::Send { class, selector, .. } if !class.is_registered() || !Sel::is_own(selector.key()) => return,
        Event::Send { receiver, class, selector } => {
            if options.zombies {
                zombies::check_use(receiver, selector);
            }
            if options.stats {
                stats::count_send(class, selector);
            }
            if !options.trace.is_empty() {
                sends::trace(receiver, class, selector);
            }
        }
        Event::Retain(object) if options.zombies => zombies::check_use(object, known::RETAIN),
        Event::Release(object) if options.zombies => zombies::check_use(object, known::RELEASE),
        Event::Dispose(object) if options.zombies => zombies::check_dispose(object),
        Event::UsedAfterLastRelease { address, operation } if options.zombies => {
            zombies::check_address(address, operation);
        }
        Event::Allocated { memory, size, contents } => {
            if options.tracks_objects() {
                live::add(memory.addr().get(), size, contents);
            }
            if options.stats {
                stats::count_allocation(contents, size);
            }
        }
        _ => {}
    }
    if options.check {
        checks::notice(event);
    }
}
