//! Slots, which the GNUstep lookup functions return in place of an implementation.
//!
//! A slot is shared by every lookup with the same selector and implementation, and is never
//! changed or freed, so a caller may keep it.

use crate::model::hooks::Slot;
use crate::model::shared_table::{Entry, SharedTable};
use crate::model::{ClassRef, Imp, Runtime, Sel};
use crate::sys::{hash_of, per_thread};
use std::cell::Cell;

/// Written under the runtime lock.
static SLOTS: SharedTable<Slot> = SharedTable::new();

#[inline(always)]
fn hash(selector: Option<Sel>, imp: Option<Imp>) -> u32 {
    hash_of((selector.map_or(0, Sel::address), imp.map_or(0, |imp| imp.as_ptr().addr())))
}

impl Entry for Slot {
    fn hash(&self) -> u32 {
        hash(self.selector, self.method)
    }
}

const fn new_slot(selector: Option<Sel>, imp: Option<Imp>) -> Slot {
    Slot { owner: None, cached_for: None, types: None, version: 0, method: imp, selector }
}

#[inline(always)]
fn find(selector: Sel, imp: Imp) -> Option<&'static Slot> {
    let matches = |slot: &Slot| slot.method == Some(imp) && slot.selector.map(Sel::address) == Some(selector.address());
    SLOTS.find(hash(Some(selector), Some(imp)), matches)
}

/// The slot for an implementation that lasts. `class` supplies types that the selector lacks.
#[inline(always)]
pub fn lasting(class: Option<ClassRef>, selector: Sel, imp: Imp) -> &'static Slot {
    find(selector, imp).unwrap_or_else(|| make(class, selector, imp))
}

#[cold]
fn make(class: Option<ClassRef>, selector: Sel, imp: Imp) -> &'static Slot {
    let mut runtime = Runtime::lock();
    find(selector, imp).unwrap_or_else(|| {
        let types = selector.types().or_else(|| class?.find_method(&mut runtime, selector)?.types);
        let slot = Box::leak(Box::new(Slot { types, ..new_slot(Some(selector), Some(imp)) }));
        SLOTS.insert(slot);
        slot
    })
}

/// The slot for a forwarding implementation, of which there is no end. It is good until this
/// thread next asks for one.
#[cold]
pub fn passing(selector: Sel, imp: Imp) -> *const Slot {
    #[derive(Default)]
    struct Passing(Cell<Slot>);

    let slot = &per_thread::get::<Passing>().0;
    slot.set(Slot { types: selector.types(), ..new_slot(Some(selector), Some(imp)) });
    slot.as_ptr().cast_const()
}
