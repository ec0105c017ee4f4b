//! Lookups that give a slot. A `struct objc_slot2` is any word that holds an implementation: the
//! first of a `Method`, or the `method` of an older slot.

use super::c_types::{Class, Out, Selector, give};
use super::messages::{lookup_and_redirect, lookup_super};
use super::methods::MethodRef;
use crate::dispatch::messenger::Super;
use crate::dispatch::{cache, lookup, slot};
use crate::edit::methods::cache_version;
use crate::model::hooks::Slot;
use crate::model::{Id, Imp, Object, Sel};
use std::ptr;

type Slot2 = *const Option<Imp>;

/// `class` is where the search for `imp` started, or None if the receiver was nil.
#[inline(always)]
fn slot_for(class: Class, selector: Sel, imp: Imp) -> *const Slot {
    let is_lasting = class.is_none_or(|class| cache::entry(class, selector).and_then(cache::Entry::imp) == Some(imp));
    if is_lasting { slot::lasting(class, selector, imp) } else { slot::passing(selector, imp) }
}

/// The class's method, if `imp` is still its code.
fn listed_method(class: Class, selector: Sel, imp: Imp) -> Option<Slot2> {
    lookup::method(class?, selector).filter(|method| method.imp() == imp).map(|method| ptr::from_ref(method).cast())
}

fn as_slot2(slot: *const Slot) -> Slot2 {
    slot.wrapping_byte_add(memoffset::offset_of!(Slot, method)).cast()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_sender(receiver: &mut Id, selector: Sel, _sender: Id) -> *const Slot {
    if let Some(class) = receiver.and_then(Object::quick_class)
        && let Some(imp) = cache::sendable(class, selector)
    {
        return slot::lasting(Some(class), selector, imp);
    }
    let imp = lookup_and_redirect(receiver, selector);
    slot_for(receiver.map(Object::class), selector, imp)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_slot_lookup_super(target: &Super, selector: Sel) -> *const Slot {
    let imp = lookup_super(target, selector);
    slot_for(target.receiver.and(target.class), selector, imp)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_slot_lookup_version(receiver: &mut Id, selector: Sel, version: Out<'_, u64>) -> Slot2 {
    let (original, version_before) = (*receiver, cache_version());
    let imp = lookup_and_redirect(receiver, selector);
    let class = receiver.map(Object::class);
    let method = listed_method(class, selector, imp);
    give(version, if method.is_some() && *receiver == original { version_before } else { 0 });
    method.unwrap_or_else(|| as_slot2(slot_for(class, selector, imp)))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_slot_lookup_super2(target: &Super, selector: Sel) -> Slot2 {
    let imp = lookup_super(target, selector);
    let class = target.receiver.and(target.class);
    listed_method(class, selector, imp).unwrap_or_else(|| as_slot2(slot_for(class, selector, imp)))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_get_slot2(class: Class, selector: Selector, version: Out<'_, u64>) -> MethodRef {
    give(version, cache_version());
    lookup::method(class?, selector?)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_get_slot(class: Class, selector: Selector) -> Option<&'static Slot> {
    lookup::method(class?, selector?).map(|method| slot::lasting(None, method.typed_name(), method.imp()))
}
