//! Weak references.

use crate::memory::ownership::count_if;
use crate::memory::{pool, weak, weak_cache};
use crate::model::object::Variable;
use crate::model::{Flags, Id};

type Location<'a> = Option<&'a Variable>;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_initWeak(location: Location<'_>, object: Id) -> Id {
    weak::store(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_storeWeak(location: Location<'_>, object: Id) -> Id {
    weak::store(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_loadWeakRetained(location: Location<'_>) -> Id {
    weak_cache::load_retained(location?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_loadWeak(location: Location<'_>) -> Id {
    pool::autorelease(weak_cache::load_retained(location?))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyWeak(to: Location<'_>, from: Location<'_>) {
    if let Some((to, from)) = to.zip(from) {
        weak::copy(to, from);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_moveWeak(to: Location<'_>, from: Location<'_>) {
    if let Some((to, from)) = to.zip(from) {
        weak::take(to, from);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_destroyWeak(location: Location<'_>) {
    if let Some(location) = location {
        weak::destroy(location);
    }
}

/// False, and nothing is cleared, for an object that the runtime knows to have an owner.
#[unsafe(no_mangle)]
pub extern "C" fn objc_delete_weak_refs(object: Id) -> bool {
    let Some(object) = object.filter(|object| !object.is_tagged()) else { return false };
    let is_dying = count_if(object, object.quick_flags(), Flags::COUNTED).is_none_or(|count| count.owners() == 0);
    if is_dying {
        weak::clear_references(object);
    }
    is_dying
}
