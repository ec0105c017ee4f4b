//! Weak references.

use crate::memory::counter::Keeper;
use crate::memory::weak_variable::{Content, WeakVariable};
use crate::memory::{pool, weak};
use crate::model::Id;

type Location<'a> = Option<&'a WeakVariable>;

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_initWeak(location: Location<'_>, object: Id) -> Id {
    weak::init(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_storeWeak(location: Location<'_>, object: Id) -> Id {
    weak::store(location?, object)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_loadWeakRetained(location: Location<'_>) -> Id {
    weak::load_retained(location?)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_loadWeak(location: Location<'_>) -> Id {
    pool::autorelease(weak::load_retained(location?))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyWeak(to: Location<'_>, from: Location<'_>) {
    if let Some((to, from)) = to.zip(from) {
        to.set(from.get());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_moveWeak(to: Location<'_>, from: Location<'_>) {
    if let Some((to, from)) = to.zip(from) {
        to.set(from.take());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_destroyWeak(location: Location<'_>) {
    if let Some(location) = location {
        location.set(Content::NIL);
    }
}

/// False, and nothing is cleared, for an object that the runtime knows to have an owner.
#[unsafe(no_mangle)]
pub extern "C" fn objc_delete_weak_refs(object: Id) -> bool {
    let Some(object) = object.filter(|object| !object.is_tagged()) else { return false };
    let is_dying = match object.try_class().map(|class| Keeper::of(object, class)) {
        Some(Keeper::Runtime(counter)) => counter.state().owners() == 0,
        Some(Keeper::Class | Keeper::Nobody) | None => true,
    };
    if is_dying {
        weak::clear_references(object);
    }
    is_dying
}
