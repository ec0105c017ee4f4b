//! The methods that a class lists, found through its cache and kept true in it.

use super::cache::{self, Entry};
use super::initialize;
use crate::compat::foundation;
use crate::model::hooks::DEALLOC_WATCHER;
use crate::model::memo::Memos;
use crate::model::{ClassRef, Flags, Imp, Method, Object, Runtime, Sel, events, known, memo};
use crate::sys::{thread, tsan};
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

/// How many missing methods a class's own cache takes. Key-value coding asks about names without
/// end, and a cache never shrinks.
const MOST_ABSENCES: u32 = 128;

/// Whether a method is listed, for classes that have had their share of absences. Its pages take
/// no memory until then.
static FURTHER_ANSWERS: Memos<8192> = Memos::new();

/// An `-autorelease` override usually ends in `objc_autorelease`, which must then fill the pool
/// and not send the message again. So each such send takes the slow path, which leaves a note.
fn is_noted_autorelease(class: ClassRef, selector: Sel) -> bool {
    selector == known::AUTORELEASE && class.is(Flags::CUSTOM_AUTORELEASE) && foundation::own_pools().is_none()
}

/// The runtime does not see the last release of an object that counts for itself. Once such a class
/// has had a weak reference, it must see the `-dealloc` to know that an object is dying.
fn is_watched_dealloc(class: ClassRef, selector: Sel) -> bool {
    selector == known::DEALLOC && class.is(Flags::WATCHED_DEALLOC)
}

/// ThreadSanitizer must be told at each send what came before it; see [`ready`].
fn may_send_from_cache(class: ClassRef, selector: Sel) -> bool {
    let is_watched = tsan::is_present() || events::observer().is_some_and(|observer| observer.watches_sends(selector));
    class.is(Flags::INITIALIZED)
        && !is_noted_autorelease(class, selector)
        && !is_watched_dealloc(class, selector)
        && !is_watched
}

fn has_room_for_absence(class: ClassRef) -> bool {
    // ORDERING: written under the runtime lock. A stale count costs a reader only that lock.
    class.record().absences.load(Relaxed) < MOST_ABSENCES
}

/// Searches the method lists and caches the answer, unless it is one absence too many.
pub fn refill(runtime: &mut Runtime, class: ClassRef, selector: Sel) -> Entry {
    let entry = match class.find_method(runtime, selector) {
        Some(method) if may_send_from_cache(class, selector) => Entry::Sendable(method.imp()),
        Some(method) => Entry::Withheld(method.imp()),
        None if cache::entry(class, selector).is_some() => Entry::Absent,
        None if has_room_for_absence(class) => {
            let absences = &class.record().absences;
            absences.store(absences.load(Relaxed) + 1, Relaxed);
            Entry::Absent
        }
        None => return Entry::Absent,
    };
    cache::store(runtime, class, selector, entry);
    entry
}

#[cold]
#[inline(never)]
fn search(class: ClassRef, selector: Sel) -> Entry {
    selector.adopt_if_from_debugger();
    let is_listed = |runtime: &mut Runtime| class.find_method(runtime, selector).is_some().into();
    if !has_room_for_absence(class) && FURTHER_ANSWERS.recall([class.address(), selector.key()], is_listed) == 0 {
        return Entry::Absent;
    }
    refill(&mut Runtime::lock(), class, selector)
}

/// The listed implementation. Runs no user code.
#[inline(always)]
pub fn listed(class: ClassRef, selector: Sel) -> Option<Imp> {
    cache::entry(class, selector).unwrap_or_else(|| search(class, selector)).imp()
}

/// The listed method itself. Runs no user code.
#[inline]
pub fn method(class: ClassRef, selector: Sel) -> Option<&'static Method> {
    let search = |runtime: &mut Runtime| {
        class.find_method(runtime, selector).map_or(0, |method| ptr::from_ref(method).expose_provenance())
    };
    let address = memo::recall([class.registered().address(), selector.key()], search);
    // SAFETY: the search gave null or a method, which lives as long as the class.
    unsafe { ptr::with_exposed_provenance::<Method>(address).as_ref() }
}

/// Whether `class` lists a method for `selector`. Runs no user code.
#[inline(always)]
pub fn responds(class: ClassRef, selector: Sel) -> bool {
    listed(class, selector).is_some()
}

/// The listed implementation, once the class is ready for a call. Runs `+initialize`.
pub fn ready(class: ClassRef, selector: Sel) -> Option<Imp> {
    initialize::ensure(class);
    match cache::entry(class, selector) {
        Some(Entry::Withheld(_)) if may_send_from_cache(class, selector) => search(class, selector),
        Some(entry) => entry,
        None => search(class, selector),
    }
    .imp()
    .inspect(|imp| tsan::acquire(imp.as_ptr()))
}

/// Like [`ready`], for a send to `receiver` that is about to happen.
pub fn for_send(receiver: Object, class: ClassRef, selector: Sel) -> Option<Imp> {
    let mut imp = ready(class, selector)?;
    if is_watched_dealloc(class, selector) && class == receiver.class() && !receiver.is_tagged() {
        imp = DEALLOC_WATCHER.get().and_then(|watcher_of| watcher_of(imp)).unwrap_or(imp);
    }
    if is_noted_autorelease(class, selector) {
        thread::current().autoreleasing.set(receiver.address());
    }
    Some(events::observer().map_or(imp, |observer| observer.intercept(receiver, class, selector, imp)))
}
