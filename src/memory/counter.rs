//! Who keeps an object's count, and where the runtime keeps those that it does.

use super::count::{Count, Released, State};
use super::heap::Slot;
use super::side_count::{self, RecordNumber};
use crate::model::{ClassRef, Counting, Flags, Object, literals};
use std::ffi::c_void;
use std::ptr::NonNull;

/// The runtime's count for some memory.
#[derive(Clone, Copy)]
pub enum Counter {
    /// It is on the runtime's heap.
    Header(Slot),
    /// It is anywhere else, and nothing around it may be touched.
    Side(usize),
}

impl Counter {
    #[inline(always)]
    pub fn of(memory: NonNull<c_void>) -> Self {
        Slot::at(memory.as_ptr()).map_or(Self::Side(memory.addr().get()), Self::Header)
    }

    /// None unless the runtime allocated the memory, and so will also free it.
    #[inline(always)]
    pub fn if_allocated(memory: NonNull<c_void>) -> Option<Self> {
        match Self::of(memory) {
            Self::Side(address) => side_count::padding_of(address).map(|_| Self::Side(address)),
            header => Some(header),
        }
    }

    /// `change` must not run user code.
    #[inline(always)]
    pub fn with<R>(self, change: impl FnOnce(&Count) -> R) -> R {
        match self {
            Self::Header(slot) => change(slot.count()),
            Self::Side(address) => side_count::with_count(address, change),
        }
    }

    #[inline(always)]
    pub fn state(self) -> State {
        match self {
            Self::Header(slot) => slot.count().state(),
            Self::Side(address) => side_count::with_existing_count(address, Count::state).unwrap_or(State::BLANK),
        }
    }

    #[inline(always)]
    pub fn release(self) -> Released {
        self.with(Count::release)
    }

    /// For a caller that does not own the object, but keeps it from being freed.
    pub fn retain_unless_dying(self) -> bool {
        self.with(|count| count.retain_if_alive(count.state().generation()))
    }

    pub fn reserve(self) -> Reserved {
        match self {
            Self::Header(slot) => {
                slot.count().reserve_generation();
                Reserved::Header(slot)
            }
            Self::Side(address) => Reserved::Side(address, side_count::reserve(address)),
        }
    }

    /// See [`Count::revive`].
    pub fn revive(self, before: State) {
        match self {
            Self::Header(slot) => slot.count().revive(before),
            Self::Side(address) => _ = side_count::with_existing_count(address, |it| it.revive(before)),
        }
    }
}

/// One object's count, which is not taken for that of a later object at the same address.
#[derive(Clone, Copy)]
pub enum Reserved {
    Header(Slot),
    Side(usize, RecordNumber),
}

impl Reserved {
    /// See [`Count::revive`].
    pub fn revive(self, before: State) {
        match self {
            Self::Header(slot) => slot.count().revive(before),
            Self::Side(address, record) => side_count::revive(address, record, before),
        }
    }
}

/// Who is to be told when an object gains or loses an owner.
#[derive(Clone, Copy)]
pub enum Keeper {
    Runtime(Counter),
    /// The object's class, by `-retain` and `-release`.
    Class,
    Nobody,
}

impl Keeper {
    pub fn is_nobody(self) -> bool {
        matches!(self, Self::Nobody)
    }

    pub fn is_class(self) -> bool {
        matches!(self, Self::Class)
    }

    /// `class` is that of the untagged `object`.
    #[inline(always)]
    pub fn of(object: Object, class: ClassRef) -> Self {
        let (memory, flags) = (object.as_non_null(), class.flags());
        match flags.counting() {
            Counting::Immortal | Counting::StackBlock => Self::Nobody,
            Counting::HeapBlock => Counter::if_allocated(memory).map_or(Self::Nobody, Self::Runtime),
            _ if flags.any(Flags::LITERAL_CLASS) && Counter::if_allocated(memory).is_none() => Self::Nobody,
            _ if flags.any(Flags::HAS_LITERALS) && literals::include(object) => Self::Nobody,
            Counting::Runtime => Self::Runtime(Counter::of(memory)),
            Counting::Marked => Counter::if_allocated(memory).map_or(Self::Class, Self::Runtime),
            Counting::Custom => Self::Class,
        }
    }
}

/// The runtime's count for any object that can end, whoever its keeper is. A root class implements
/// its counting methods with this one.
#[inline(always)]
pub fn own_counter(object: Object) -> Option<Counter> {
    match Slot::at(object.as_ptr()) {
        Some(slot) => Some(Counter::Header(slot)),
        None => side_counter(object),
    }
}

#[inline(never)]
fn side_counter(object: Object) -> Option<Counter> {
    let can_end = !object.is_tagged() && !Keeper::of(object, object.class()).is_nobody();
    can_end.then(|| Counter::Side(object.address()))
}
