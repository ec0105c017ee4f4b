//! Retain and release: each goes to the object's [`Keeper`].
//!
//! Everything here may run user code, except where it says otherwise.

use super::count::{Count, Released};
use super::counter::{Counter, Keeper, own_counter};
use super::heap::Slot;
use super::{instance, stack_block, weak};
use crate::dispatch::{cache, initialize, responds, send, send_with};
use crate::model::block::Block;
use crate::model::events::{self, Change, Event};
use crate::model::object::{in_memory, pointer_of};
use crate::model::{ClassRef, Counting, Flags, Id, Object, Sel, known};
use crate::sys::{likely, thread, tsan, warning};
use std::ffi::c_void;

/// The object and its slot, if it is on the runtime's heap and its class has the flag.
#[inline(always)]
pub fn on_heap_with(object: Id, flag: Flags) -> Option<(Object, Slot)> {
    let slot = Slot::at(pointer_of(object))?;
    // SAFETY: it is the caller's object.
    let object = unsafe { Object::new(slot.memory()) };
    likely(object.isa().is(flag)).then_some((object, slot))
}

/// The class of an untagged object, once any counting message to it could go ahead.
#[inline(always)]
pub fn ready_class(object: Object) -> ClassRef {
    let class = object.class();
    let is_ready = class.is_registered() && !tsan::is_present() && class.is(Flags::INITIALIZED);
    if !is_ready && (!class.is_registered() || !Keeper::of(object, class).is_nobody()) {
        initialize::ensure(class);
    }
    class
}

/// The class whose `+initialize` a retain of `object` could wait for. A reader that holds a lock
/// must let go of it and wait first, since that `+initialize` may need the lock. A hidden class is
/// never the answer: it can be freed once the lock is gone.
#[inline(always)]
pub(super) fn awaited_by_retain(object: Object) -> Option<ClassRef> {
    let is_ready = object.is_tagged()
        || likely(object.quick_flags().any(Flags::INITIALIZED))
        || object.class().is_registered() && !Keeper::of(object, object.class()).is_class();
    (!is_ready).then(|| object.class().visible())
}

#[inline(always)]
pub fn retain(object: Id) -> Id {
    retain_or(object, retain_slowly)
}

/// Like [`retain`], for an owner that outlasts the caller's frame.
#[inline(always)]
pub fn retain_to_keep(object: Id) -> Id {
    retain_or(object, keep_slowly)
}

/// Like [`retain`], for a caller that has seen to [`awaited_by_retain`].
#[inline(always)]
pub(super) fn retain_under_lock(object: Object) -> Id {
    #[inline(never)]
    fn slowly(object: Object) -> Id {
        retain_as(object, object.class())
    }
    retain_or(Some(object), slowly)
}

#[inline(always)]
fn retain_or(object: Id, slowly: impl FnOnce(Object) -> Id) -> Id {
    match on_heap_with(object, Flags::FAST_COUNT) {
        Some((object, slot)) => Some(retain_counted(object, Counter::Header(slot))),
        None => in_memory(object).map_or(object, slowly),
    }
}

/// Runs no user code.
#[inline(always)]
pub fn retain_counted(object: Object, counter: Counter) -> Object {
    if counter.with(Count::retain) { object } else { report_late_retain(object) }
}

#[inline(never)]
fn retain_observed(object: Object, counter: Counter) -> Object {
    events::raise_count(object, Change::Retain);
    retain_counted(object, counter)
}

/// A root class's own `-retain`. Runs no user code.
#[inline(always)]
pub fn retain_without_message(object: Id) -> Id {
    #[inline(never)]
    fn slowly(object: Object) -> Id {
        Some(own_counter(object).map_or(object, |counter| retain_observed(object, counter)))
    }
    retain_or(object, slowly)
}

#[cold]
#[inline(never)]
fn report_late_retain(object: Object) -> Object {
    events::raise(Event::UsedAfterLastRelease { address: object.address(), operation: "retain" });
    object
}

#[inline(never)]
fn retain_slowly(object: Object) -> Id {
    events::raise(Event::Retain(object));
    retain_as(object, ready_class(object))
}

#[inline(never)]
fn keep_slowly(object: Object) -> Id {
    events::raise(Event::Keep(object));
    retain_slowly(object)
}

/// Does not wait for `+initialize` if the runtime keeps the count.
#[inline(always)]
fn retain_as(object: Object, class: ClassRef) -> Id {
    match Keeper::of(object, class) {
        Keeper::Runtime(counter) => Some(retain_observed(object, counter)),
        // SAFETY: `-retain` takes no arguments and returns an object.
        Keeper::Class => unsafe { send_counting(object, class, known::RETAIN, |it| Some(retain_observed(object, it))) },
        Keeper::Nobody => stack_block::retain(object, class),
    }
}

/// How many counting messages for one object can be in progress on a thread. A class with a count
/// of its own needs two: the last `-release`, and one from its `-dealloc`.
const MOST_NESTED_MESSAGES: usize = 4;

/// Sends `-retain` or `-release`. A marked class may implement them by calling `objc_retain` and
/// `objc_release`, which leads back here without end. Such a class has no count of its own, so
/// `instead` gets the runtime's.
///
/// # Safety
/// The method takes no arguments and returns an `R`.
#[inline(always)]
unsafe fn send_counting<R>(object: Object, class: ClassRef, selector: Sel, instead: impl FnOnce(Counter) -> R) -> R {
    if class.flags().counting() != Counting::Marked {
        // SAFETY: the caller's promise.
        return unsafe { send(object, selector) };
    }
    let note = &thread::current().counting;
    let depth = Some(note.get().wrapping_sub(object.address())).filter(|&it| it <= MOST_NESTED_MESSAGES).unwrap_or(0);
    if depth == MOST_NESTED_MESSAGES {
        let _scope = thread::replace_for_scope(note, 0);
        return instead(Counter::of(object.as_non_null()));
    }
    let _scope = thread::replace_for_scope(note, object.address() + depth + 1);
    // SAFETY: the caller's promise.
    unsafe { send(object, selector) }
}

#[inline(always)]
pub fn release(object: Id) {
    match on_heap_with(object, Flags::FAST_COUNT) {
        Some((object, slot)) => release_counted(object, Counter::Header(slot)),
        None => in_memory(object).into_iter().for_each(release_slowly),
    }
}

#[inline(never)]
fn release_slowly(object: Object) {
    events::raise(Event::Release(object));
    let class = ready_class(object);
    match Keeper::of(object, class) {
        Keeper::Runtime(counter) => release_observed(object, counter),
        // SAFETY: `-release` takes no arguments.
        Keeper::Class => unsafe { send_counting(object, class, known::RELEASE, |it| release_observed(object, it)) },
        Keeper::Nobody => stack_block::owned_copy(object, class).into_iter().for_each(|copy| release(Some(copy))),
    }
}

#[inline(always)]
pub fn release_counted(object: Object, counter: Counter) {
    match counter {
        Counter::Header(_) if drop_owner(object, counter) => destroy(object),
        Counter::Header(_) => {}
        Counter::Side(_) => release_side_counted(object, counter),
    }
}

#[inline(never)]
fn release_observed(object: Object, counter: Counter) {
    events::raise_count(object, Change::Release);
    release_counted(object, counter);
}

/// A root class's own `-release`.
#[inline(always)]
pub fn release_without_message(object: Id) {
    #[inline(never)]
    fn slowly(object: Object) {
        own_counter(object).into_iter().for_each(|counter| release_observed(object, counter));
    }
    match on_heap_with(object, Flags::FAST_COUNT) {
        Some((object, slot)) => release_counted(object, Counter::Header(slot)),
        None => in_memory(object).into_iter().for_each(slowly),
    }
}

#[inline(never)]
fn release_side_counted(object: Object, counter: Counter) {
    if drop_owner(object, counter) {
        instance::during_dealloc(object, || destroy(object));
    }
}

/// Like [`drop_owner`], for a caller outside the runtime. It may free its own memory unannounced, so
/// no record is left there; the object is marked as dying again if it is sent `-dealloc`.
pub fn drop_owner_for_caller(object: Object, counter: Counter) -> bool {
    events::raise_count(object, Change::Release);
    let was_last = drop_owner(object, counter);
    if was_last && Counter::if_allocated(object.as_non_null()).is_none() {
        weak::forget(object);
        weak::watch_dealloc(object.class());
    }
    was_last
}

/// Returns true if that was the last owner, and the caller must destroy the object. Runs no user code.
#[inline(always)]
pub fn drop_owner(object: Object, counter: Counter) -> bool {
    let released = counter.release();
    if released == Released::TooOften {
        report_over_release(object);
    }
    released == Released::Last
}

#[cold]
#[inline(never)]
pub(super) fn report_over_release(object: Object) {
    events::raise(Event::UsedAfterLastRelease { address: object.address(), operation: "release" });
    warning!(
        "over-release: the {} at {:p} was released after its last owner had gone",
        object.class().visible(),
        object.as_ptr()
    );
}

/// The runtime kept the object's count, and has just dropped its last owner.
#[inline(never)]
fn destroy(object: Object) {
    let class = object.isa();
    // SAFETY: nothing owns the object. Only blocks are counted as such, and `-dealloc` takes no arguments.
    unsafe {
        if class.flags().counting() == Counting::HeapBlock {
            return instance::dispose_block(Block::from_object(object), Slot::at(object.as_ptr()));
        }
        match cache::sendable(class, known::DEALLOC) {
            Some(imp) => imp.cast::<extern "C-unwind" fn(Object, Sel)>()(object, known::DEALLOC),
            None => destroy_uncached(object, class),
        }
    }
}

#[inline(never)]
unsafe fn destroy_uncached(object: Object, class: ClassRef) {
    // SAFETY: as in `destroy`.
    unsafe {
        if responds(class, known::DEALLOC) { send(object, known::DEALLOC) } else { instance::dispose_unowned(object) }
    }
}

/// How many owners the object has, if the runtime or the object's class can say.
pub fn owners(object: Object) -> Option<usize> {
    let class = in_memory(Some(object))?.class();
    match Keeper::of(object, class) {
        Keeper::Runtime(counter) => Some(counter.state().owners()),
        Keeper::Class if responds(class, known::RETAIN_COUNT) => {
            // SAFETY: `-retainCount` takes no arguments and returns an integer of at least this width.
            Some(unsafe { send::<u32>(object, known::RETAIN_COUNT) } as usize)
        }
        // A class that is built on the runtime's count leaves its mark there.
        Keeper::Class if class.flags().counting() == Counting::Marked => {
            Some(Counter::of(object.as_non_null()).state().owners())
        }
        Keeper::Class | Keeper::Nobody => None,
    }
}

/// `-copy`, or `-copyWithZone:` for a class that has only that.
pub fn copy(object: Id) -> Id {
    copy_by(object?, known::COPY, known::COPY_WITH_ZONE)
}

pub fn mutable_copy(object: Id) -> Id {
    copy_by(object?, known::MUTABLE_COPY, known::MUTABLE_COPY_WITH_ZONE)
}

fn copy_by(object: Object, plain: Sel, with_zone: Sel) -> Id {
    let class = object.class();
    // SAFETY: these are the methods' signatures in every Foundation.
    unsafe {
        if responds(class, plain) || !responds(class, with_zone) {
            send(object, plain)
        } else {
            send_with(object, with_zone, std::ptr::null::<c_void>())
        }
    }
}
