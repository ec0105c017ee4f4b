//! Hands each event to the diagnostics that are on.

use super::{begin_with_first_object, captures, checks, history, is_reentered, live, options};
use super::{reuse, sends, sites, stats, tracing, zombies};
use crate::model::block::Block;
use crate::model::events::{Change, Contents, Event, Observer};
use crate::model::{ClassRef, Imp, Object, Sel, known};
use crate::sys::keep_errno;
use objc_report::history::Operation;
use objc_report::process::Kind;
use std::ffi::c_void;
use std::ptr::NonNull;

pub struct Diagnostics;

impl Observer for Diagnostics {
    fn notice(&self, event: Event) {
        let options = options();
        match event {
            // These come most often by far, and a leak search wants little from them.
            Event::Retain(object) if options.tracks_objects() => captures::note_retain(object),
            Event::Release(object) if options.tracks_objects() => captures::note_release(object),
            Event::Allocated { memory, size, contents } => {
                let kind = match contents {
                    Contents::Instance(_) => Kind::Instance,
                    Contents::Block => Kind::Block,
                    Contents::Variable => Kind::Variable,
                };
                note_allocation(kind, memory.addr().get(), size, contents);
            }
            _ => {}
        }
        if options.watches_sends() || !options.history.is_empty() {
            notice_fully(event);
        }
    }

    fn notice_count(&self, object: Object, change: Change) {
        if change == Change::Retain || !options().history.is_empty() {
            note_change(object, change);
        }
    }

    fn watches_sends(&self, selector: Sel) -> bool {
        let is_for_history = self.watches_every_owner() && change_by(selector).is_some();
        options().watches_sends() || is_for_history || tracing::hook_for(selector).is_some()
    }

    fn watches_counts(&self) -> bool {
        options().tracks_objects()
    }

    fn watches_every_owner(&self) -> bool {
        !options().history.is_empty()
    }

    fn intercept(&self, receiver: Object, class: ClassRef, selector: Sel, method: Imp) -> Imp {
        tracing::intercept(receiver, class, selector, method)
    }

    fn copy_block(&self, original: Block, memory: NonNull<c_void>, copy: &mut dyn FnMut()) {
        if options().tracks_objects() { captures::watch_copy(original, memory, copy) } else { copy() }
    }

    fn adopts_freed(&self, memory: NonNull<c_void>) -> bool {
        let (_errno, address) = (keep_errno(), memory.addr().get());
        let Some(record) = live::find(address) else { return false };
        record.end();
        let history = if record.has_history() { history::take(address) } else { Vec::new() };
        // SAFETY: the heap gives up this memory, and the record is the one made for it.
        unsafe { if options().zombies { zombies::adopt(memory, record, history) } else { reuse::delay(memory) } }
    }
}

#[inline(never)]
pub fn note_allocation(kind: Kind, address: usize, size: usize, contents: Contents) {
    let (options, _errno) = (options(), keep_errno());
    begin_with_first_object();
    if options.tracks_objects() {
        let site = sites::current();
        let has_history = !options.history.is_empty()
            && matches!(contents, Contents::Instance(class) if history::begin(address, class, site));
        live::add(kind, address, size, site, has_history);
    }
    if options.stats && !is_reentered() {
        stats::count_allocation(contents, size);
    }
}

fn note_change(object: Object, change: Change) {
    let Some(record) = live::find(object.address()) else { return };
    if change == Change::Retain {
        record.note_retain();
    }
    if record.has_history() {
        let operation = match change {
            Change::Retain => Operation::Retain,
            Change::Release => Operation::Release,
            Change::Autorelease => Operation::Autorelease,
            Change::Return => Operation::Return,
        };
        history::add(object.address(), operation);
    }
}

fn change_by(selector: Sel) -> Option<Change> {
    let changes =
        [(known::RETAIN, Change::Retain), (known::RELEASE, Change::Release), (known::AUTORELEASE, Change::Autorelease)];
    changes.into_iter().find(|&(known, _)| known == selector).map(|(_, change)| change)
}

#[inline(never)]
fn notice_fully(event: Event) {
    let (options, _errno) = (options(), keep_errno());
    match event {
        _ if is_reentered() => return,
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
            // Debian's Foundation counts for itself, so only its messages show. One to `super` is no new change.
            if !options.history.is_empty()
                && let Some(change) = change_by(selector).filter(|_| class == receiver.class())
                && live::find(receiver.address()).is_some_and(|record| record.kind() == Kind::FoundationInstance)
            {
                note_change(receiver, change);
            }
        }
        Event::Retain(object) if options.zombies => zombies::check_use(object, known::RETAIN),
        Event::Release(object) if options.zombies => zombies::check_use(object, known::RELEASE),
        Event::Dispose(object) if options.zombies => zombies::check_dispose(object),
        Event::UsedAfterLastRelease { address, operation } if options.zombies => {
            zombies::check_address(address, operation);
        }
        _ => {}
    }
    if options.check {
        checks::notice(event);
    }
}
