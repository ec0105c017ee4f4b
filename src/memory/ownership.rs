//! Retain and release: directly where the object's class allows, and otherwise by message.
//!
//! Everything here may run user code, except where it says otherwise.

use super::count::{Count, Released};
use super::{association, heap, instance, weak};
use crate::dispatch::{cache, initialize, responds, send, send_with};
use crate::model::block::Block;
use crate::model::events::{self, Event};
use crate::model::object::in_memory;
use crate::model::{ClassRef, Flags, Id, Object, Sel, known};
use crate::sys::{likely, warning};
use std::ffi::c_void;

/// # Safety
/// The object was allocated by the runtime.
#[inline(always)]
pub unsafe fn count_of(object: Object) -> &'static Count {
    // SAFETY: the caller's promise.
    unsafe { heap::count(object.as_non_null()) }
}

/// The count of an object that the runtime counts, given its class's flags and the one to test.
#[inline(always)]
pub fn count_if(object: Object, flags: Flags, counted: Flags) -> Option<&'static Count> {
    // SAFETY: a class is counted only if the runtime allocates its instances.
    likely(flags.any(counted)).then(|| unsafe { count_of(object) })
}

/// Whether an object that the runtime does not count should be sent this counting message. Only a
/// Foundation gives stack blocks such methods.
#[inline]
pub fn takes_message(class: ClassRef, selector: Sel) -> bool {
    !class.is(Flags::IMMORTAL) && (!class.is(Flags::STACK_BLOCK) || responds(class, selector))
}

/// The class of an untagged object, once a message to it could go ahead.
#[inline]
pub fn ready_class(object: Object) -> ClassRef {
    let class = object.class();
    if !class.is_registered() || !class.is(Flags::IMMORTAL) {
        initialize::ensure(class);
    }
    class
}

/// The class whose `+initialize` a retain of `object` could wait for. A reader that holds a lock
/// must let go of it and wait first, since that `+initialize` may need the lock. A hidden class is
/// never the answer: it can be freed once the lock is gone.
#[inline(always)]
pub(super) fn awaited_by_retain(object: Object) -> Option<ClassRef> {
    let is_ready =
        object.is_tagged() || object.quick_flags().any(Flags::COUNTED | Flags::INITIALIZED | Flags::IMMORTAL);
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

#[inline(always)]
fn retain_or(object: Id, slowly: impl FnOnce(Object) -> Id) -> Id {
    let Some(target) = in_memory(object) else { return object };
    match count_if(target, target.quick_flags(), Flags::FAST_COUNT) {
        Some(count) => {
            count.retain();
            object
        }
        None => slowly(target),
    }
}

/// The cached code of a counting method that the object's class overrides.
#[inline(always)]
fn cached_override<R>(object: Object, selector: Sel) -> Option<extern "C-unwind" fn(Object, Sel) -> R> {
    let class =
        object.quick_class().filter(|class| !class.is(Flags::COUNTED | Flags::IMMORTAL | Flags::STACK_BLOCK))?;
    // SAFETY: the callers name methods that take no arguments and return an `R`.
    cache::sendable(class, selector).map(|imp| unsafe { imp.cast() })
}

#[inline(never)]
fn retain_slowly(object: Object) -> Id {
    match cached_override(object, known::RETAIN) {
        Some(method) => method(object, known::RETAIN),
        None => retain_with_every_check(object),
    }
}

#[inline(never)]
fn retain_with_every_check(object: Object) -> Id {
    events::raise(Event::Retain(object));
    retain_as(object, ready_class(object))
}

#[inline(never)]
fn keep_slowly(object: Object) -> Id {
    events::raise(Event::Keep(object));
    retain_slowly(object)
}

/// Does not wait for `+initialize` if the runtime counts the class.
#[inline(always)]
pub fn retain_as(object: Object, class: ClassRef) -> Id {
    if let Some(count) = count_if(object, class.flags(), Flags::COUNTED) {
        count.retain();
    } else if takes_message(class, known::RETAIN) {
        // SAFETY: `-retain` takes no arguments and returns an object.
        return unsafe { send(object, known::RETAIN) };
    }
    Some(object)
}

#[inline(always)]
pub fn release(object: Id) {
    let Some(object) = in_memory(object) else { return };
    let flags = object.quick_flags();
    match count_if(object, flags, Flags::FAST_COUNT) {
        Some(count) => release_counted(object, count, flags),
        None => release_slowly(object),
    }
}

#[inline(never)]
fn release_slowly(object: Object) {
    match cached_override(object, known::RELEASE) {
        Some(method) => method(object, known::RELEASE),
        None => release_with_every_check(object),
    }
}

#[inline(never)]
fn release_with_every_check(object: Object) {
    events::raise(Event::Release(object));
    let class = ready_class(object);
    if let Some(count) = count_if(object, class.flags(), Flags::COUNTED) {
        release_counted(object, count, class.flags());
    } else if takes_message(class, known::RELEASE) {
        // SAFETY: `-release` takes no arguments.
        unsafe { send::<()>(object, known::RELEASE) };
    }
}

#[inline(always)]
pub(super) fn drop_owner(count: &Count, flags: Flags) -> Released {
    if flags.any(Flags::FAST_LAST_RELEASE) { count.release_maybe_sole() } else { count.release_in_full() }
}

#[inline(always)]
pub fn release_counted(object: Object, count: &Count, flags: Flags) {
    match drop_owner(count, flags) {
        Released::StillOwned => {}
        Released::Last { has_weak_references: false } if flags.any(Flags::FAST_LAST_RELEASE) => destroy(object),
        released => finish_and_destroy(object, released),
    }
}

#[inline(never)]
fn finish_and_destroy(object: Object, released: Released) {
    if finish_release(object, released) {
        destroy(object);
    }
}

/// Returns true if the object must now be destroyed. Runs no user code.
#[inline]
pub(super) fn finish_release(object: Object, released: Released) -> bool {
    match released {
        Released::StillOwned => false,
        Released::Last { has_weak_references } => {
            if has_weak_references || object.isa().is(Flags::MAY_HAVE_WEAK_REFERENCES) {
                weak::clear_references(object);
            }
            true
        }
        Released::TooOften => {
            events::raise(Event::UsedAfterLastRelease { address: object.address(), operation: "release" });
            warning!(
                "over-release: the {} at {:p} was released after its last owner had gone",
                object.class().visible(),
                object.as_ptr()
            );
            false
        }
    }
}

#[inline(never)]
fn destroy(object: Object) {
    let class = object.isa();
    if class.is(Flags::HEAP_BLOCK) {
        // SAFETY: only blocks have that class, and this one has no owner left.
        return unsafe { destroy_block(Block::from_object(object)) };
    }
    match cache::sendable(class, known::DEALLOC) {
        // SAFETY: `-dealloc` takes no arguments.
        Some(imp) => unsafe { imp.cast::<extern "C-unwind" fn(Object, Sel)>()(object, known::DEALLOC) },
        None => destroy_uncached(object, class),
    }
}

#[inline(never)]
fn destroy_uncached(object: Object, class: ClassRef) {
    // SAFETY: `-dealloc` takes no arguments. The object is counted, and has no owner left.
    unsafe { if responds(class, known::DEALLOC) { send(object, known::DEALLOC) } else { instance::dispose(object) } }
}

#[inline(never)]
unsafe fn destroy_block(block: Block) {
    let object = block.as_object();
    // SAFETY: the caller passes a heap block that has no owner left.
    unsafe {
        if let Some(helpers) = block.helpers() {
            (helpers.dispose)(block);
        }
        if object.isa().is(Flags::MAY_HAVE_ASSOCIATIONS) {
            association::end_owner(object);
        }
        heap::free(object.as_non_null());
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
