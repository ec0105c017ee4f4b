//! Reading, writing and copying ivars as their ownership demands. All of it may run user code.

use super::accessor::store_strong;
use super::pool::autorelease;
use super::weak_variable::WeakVariable;
use super::{allocation, instance, retain, weak};
use crate::model::ivar::Ownership;
use crate::model::{Id, Ivar, Object, Runtime};

const WORD: usize = size_of::<usize>();

/// # Safety
/// `ivar` is one of the object's, and is a word long.
pub unsafe fn get(object: Object, ivar: &Ivar) -> Id {
    // SAFETY: the caller's promise.
    let variable = unsafe { object.variable_at(ivar.offset()) };
    if ivar.ownership() != Ownership::Weak {
        return variable.get();
    }
    // SAFETY: the ivar is weak.
    autorelease(weak::load_retained(unsafe { WeakVariable::of(variable) }))
}

/// `default` stands in for an ownership that is not known.
///
/// # Safety
/// As for [`get`].
pub unsafe fn set(object: Object, ivar: &Ivar, value: Id, default: Ownership) {
    // SAFETY: the caller's promise.
    let variable = unsafe { object.variable_at(ivar.offset()) };
    match if ivar.ownership() == Ownership::Unknown { default } else { ivar.ownership() } {
        Ownership::Strong => store_strong(variable, value),
        // SAFETY: the ivar is weak.
        Ownership::Weak => _ = weak::store(unsafe { WeakVariable::of(variable) }, value),
        Ownership::Unknown | Ownership::Unretained => variable.set(value),
    }
}

/// A new instance with the same bytes, which owns or tracks what the original's ivars do.
///
/// # Safety
/// The original is followed by `extra_bytes`, unless the runtime allocated it: libobjc2's callers
/// pass the whole size, so no more is copied than is there.
pub unsafe fn copy_instance(original: Object, extra_bytes: usize) -> Id {
    let class = original.class().visible();
    let copy = instance::create(class, extra_bytes)?;
    let size = class.instance_size() + extra_bytes;
    let runtime = Runtime::lock();
    let ivars: Vec<_> = class.ancestry().flat_map(|class| class.state(&runtime).ivars()).collect();
    drop(runtime);
    // SAFETY: both objects have these bytes and these ivars, and nobody else has the copy.
    unsafe {
        let available = allocation::capacity(original.as_non_null());
        let [from, to] = [original, copy].map(|object| object.as_ptr().cast::<u8>().add(WORD));
        to.copy_from_nonoverlapping(from, available.map_or(size, |available| available.min(size)).saturating_sub(WORD));
        for ivar in ivars {
            for offset in ivar.word_offsets() {
                match ivar.ownership() {
                    Ownership::Strong => _ = retain(copy.variable_at(offset).get()),
                    Ownership::Weak => WeakVariable::of(copy.variable_at(offset))
                        .set(WeakVariable::of(original.variable_at(offset)).get()),
                    Ownership::Unknown | Ownership::Unretained => break,
                }
            }
        }
    }
    Some(copy)
}
