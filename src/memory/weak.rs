//! Zeroing weak references.
//!
//! A load adds an owner to the count that its [`Reference`] names, which fails once the object has
//! begun to die. Usually that is all. If the object's class keeps a count of its own, or wants a
//! say, the load then asks the class, and takes the first owner off again. It holds a lock
//! meanwhile, for which the end of such an object waits. [`super::foundation_count`] needs none.

use super::count::{Count, Generation, State};
use super::counter::{Counter, Keeper};
use super::heap::Slot;
use super::ownership::{awaited_by_retain, ready_class, release, retain, retain_under_lock};
use super::side_count::{self, RecordNumber};
use super::weak_variable::{Content, Reference, WeakVariable};
use crate::arch::machine::without_tag;
use crate::compat::foundation;
use crate::dispatch::{initialize, lookup, send};
use crate::model::events::{self, Change};
use crate::model::hooks::WEAK_LOAD;
use crate::model::object::pointer_of;
use crate::model::{ClassRef, Flags, Id, Object, Runtime, known};
use crate::sys::side_table::SideTable;
use crate::sys::{Finally, likely};
use std::ptr;
use std::sync::atomic::{Ordering::Acquire, fence};

/// Held by a load through a side record, by the record's stripe.
pub static LOADS: SideTable<(), 1> = SideTable::new();

/// Whether a reference to the slot's header gives `object` back, and can skip its class.
#[inline(always)]
fn is_plain(object: Object) -> bool {
    likely(object.isa().is(Flags::FAST_WEAK)) && without_tag(object.address()) == object.address()
}

/// Returns what the variable now refers to: nil for a dying object, or one that refuses. Runs user code.
#[inline(always)]
pub fn store(variable: &WeakVariable, value: Id) -> Id {
    write(value, |content| variable.publish(content))
}

/// Like [`store`], for a variable that is not weak yet.
#[inline(always)]
pub fn init(variable: &WeakVariable, value: Id) -> Id {
    write(value, |content| variable.set(content))
}

#[inline(always)]
fn write(value: Id, put: impl FnOnce(Content)) -> Id {
    let content = match Slot::at(pointer_of(value)).zip(value) {
        Some((slot, object)) if is_plain(object) => refer_to_header(slot).map_or(Content::NIL, Content::of),
        _ => value.map_or(Content::NIL, content_for),
    };
    put(content);
    value.filter(|_| content != Content::NIL)
}

#[inline(always)]
fn refer_to_header(slot: Slot) -> Option<Reference> {
    slot.count().note_weak_reference().map(|generation| Reference::Header(slot, generation))
}

#[inline(never)]
fn content_for(object: Object) -> Content {
    refer_to(object).map_or(Content::NIL, Content::of)
}

fn refer_to(object: Object) -> Option<Reference> {
    let class = (!object.is_tagged()).then(|| ready_class(object));
    let Some(class) = class.filter(|&class| !Keeper::of(object, class).is_nobody()) else {
        return Some(Reference::Direct(Some(object)));
    };
    // SAFETY: the method takes no arguments and returns a BOOL.
    if class.is(Flags::CUSTOM_ALLOWS_WEAK) && unsafe { send::<u8>(object, known::ALLOWS_WEAK_REFERENCE) } == 0 {
        return None;
    }
    match Slot::at(object.as_ptr()) {
        Some(slot) if is_plain(object) => return refer_to_header(slot),
        Some(slot) => _ = slot.count().note_side_record()?,
        None => {}
    }
    if Keeper::of(object, class).is_class() {
        watch_dealloc(class);
    }
    object.as_ptr().expose_provenance();
    side_count::note_weak_reference(object.address()).map(|(record, generation)| Reference::Side(record, generation))
}

/// The runtime does not see the last release of this class's instances, but it can see `-dealloc`.
pub fn watch_dealloc(class: ClassRef) {
    if class.is_registered() && !class.is(Flags::WATCHED_DEALLOC) && !foundation::releases_are_seen(class) {
        class.set(Flags::WATCHED_DEALLOC);
        lookup::refill(&mut Runtime::lock(), class, known::DEALLOC);
    }
}

/// Sets the variable to nil if its object has ended. Runs user code.
#[inline(always)]
pub fn load_retained(variable: &WeakVariable) -> Id {
    let content = variable.get();
    match content.reference() {
        Reference::Header(slot, generation) if slot.count().retain_if_alive(generation) => finish_load(slot),
        _ if content == Content::NIL => None,
        _ => load_slowly(variable, content),
    }
}

/// The load has just become an owner of the slot's object.
#[inline(always)]
fn finish_load(slot: Slot) -> Id {
    // SAFETY: the slot holds an object, since it has an owner.
    let object = unsafe { Object::new(slot.memory()) };
    if likely(object.isa().is(Flags::FAST_WEAK)) { Some(object) } else { finish_changed_load(object) }
}

/// The class has changed its ways since the reference was made.
#[cold]
#[inline(never)]
fn finish_changed_load(object: Object) -> Id {
    ask_class(object, ready_class(object), ())
}

#[inline(never)]
fn load_slowly(variable: &WeakVariable, mut content: Content) -> Id {
    loop {
        let loaded = match content.reference() {
            Reference::Direct(object) => Some(retain(object)),
            Reference::Header(slot, generation) => slot.count().retain_if_alive(generation).then(|| finish_load(slot)),
            Reference::Side(record, generation) => load_through_record(record, generation),
        };
        if let Some(object) = loaded {
            return object;
        }
        // The object may have died only after the variable was given another, and so was never nil.
        // ORDERING: Acquire pairs with the stores to the count, which came after that one.
        fence(Acquire);
        if variable.clear_if_holding(content) {
            return None;
        }
        content = variable.get();
    }
}

/// None if the object has begun to die, and nil if its class refuses.
#[inline(never)]
fn load_through_record(record: RecordNumber, generation: Generation) -> Option<Id> {
    let mut prepared = None;
    loop {
        let held = LOADS.lock(record.stripe());
        let object = side_count::follow(record, generation, |address, count| {
            // SAFETY: a record names an object until that ends.
            let object = unsafe { Object::from_ptr(ptr::with_exposed_provenance_mut(address)) }?;
            let count = Slot::at(object.as_ptr()).map_or(count, |slot| slot.count());
            count.retain_if_alive(count.state().generation()).then_some(object)
        })??;
        let Some(class) = awaited_by_retain(object).filter(|&class| prepared != Some(class)) else {
            let class = object.class();
            let needs_lock = class.is(Flags::CUSTOM_RETAIN_WEAK) || !foundation::root_releases_are_seen(class);
            return Some(ask_class(object, class, needs_lock.then_some(held)));
        };
        give_up_first_owner(object, held);
        initialize::ensure(*prepared.insert(class));
    }
}

/// The load has added an owner to the runtime's count for `object`. If it could be freed in any other
/// way, `held` prevents that.
fn ask_class<Held>(object: Object, class: ClassRef, held: Held) -> Id {
    let has_veto = class.is(Flags::CUSTOM_RETAIN_WEAK);
    if !has_veto && !Keeper::of(object, class).is_class() {
        events::raise_count(object, Change::Retain);
        return Some(object);
    }
    let mut held = Some(held);
    let _give_up = Finally(|| give_up_first_owner(object, held.take()));
    if has_veto {
        // SAFETY: the method takes no arguments and returns a BOOL.
        return (unsafe { send::<u8>(object, known::RETAIN_WEAK_REFERENCE) } != 0).then_some(object);
    }
    let object = WEAK_LOAD.get().map_or(Some(object), |hook| hook(object))?;
    retain_under_lock(object)
}

fn give_up_first_owner<Held>(object: Object, held: Held) {
    let was_last = !Counter::of(object.as_non_null()).with(Count::release_unless_last);
    drop(held);
    // The others have released it meanwhile, which shows that its class uses this count.
    if was_last {
        release(Some(object));
    }
}

/// From here on, weak references to `object` read as nil and no new one can be made. Does not touch
/// the object. Returns the state that its count had.
#[inline(always)]
pub fn begin_ending(object: Object, counter: Counter) -> State {
    let state = counter.with(Count::mark_dying);
    match counter {
        Counter::Header(_) if state.has_side_record() => forget(object),
        Counter::Side(address) if state.is_weakly_referenced() => wait_for_loads(address),
        _ => {}
    }
    state
}

/// Drops the side record of an object that the runtime did not get from `malloc`. Does not touch the object.
#[inline(never)]
pub fn forget(object: Object) {
    let address = object.address();
    if side_count::may_have_record(address) {
        let _no_loads = LOADS.lock(side_count::stripe_of(address));
        side_count::remove(address);
    }
}

fn wait_for_loads(address: usize) {
    drop(LOADS.lock(side_count::stripe_of(address)));
}

/// Makes every weak reference to `object` read as nil. Does not touch the object.
pub fn clear_references(object: Object) {
    match Counter::if_allocated(object.as_non_null()) {
        Some(counter) => {
            let before = begin_ending(object, counter);
            if !before.is_dying() {
                counter.revive(before);
            }
        }
        None if Counter::Side(object.address()).state().is_dying() => wait_for_loads(object.address()),
        None => forget(object),
    }
}
