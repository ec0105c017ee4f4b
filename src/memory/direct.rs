//! The count word itself, for a root class that implements its counting methods with it.

use super::count::Count;
use super::ownership::{count_of, drop_owner, finish_release, release_counted};
use crate::model::{Flags, Object};
use crate::sys::thread;

/// None for an object that is known to have no count.
#[inline(always)]
pub fn count(object: Object) -> Option<(&'static Count, Flags)> {
    if object.is_tagged() {
        return None;
    }
    let mut flags = object.quick_flags();
    if !flags.any(Flags::COUNTED) {
        flags = object.class().flags();
    }
    // SAFETY: a root class that uses these calls has the runtime allocate its instances.
    (!flags.any(Flags::IMMORTAL | Flags::STACK_BLOCK)).then(|| (unsafe { count_of(object) }, flags))
}

/// Runs no user code.
#[inline(always)]
pub fn retain(object: Object) {
    if count(object).is_some_and(|(count, _)| !count.retain()) {
        thread::current().retained_dying.set(object.address());
    }
}

#[inline(always)]
pub fn release(object: Object) {
    if let Some((count, flags)) = count(object) {
        release_counted(object, count, flags);
    }
}

/// Returns true if that was the last owner, and the caller must destroy the object.
#[inline(always)]
pub fn release_without_destroying(object: Object) -> bool {
    count(object).is_some_and(|(count, flags)| finish_release(object, drop_owner(count, flags)))
}
