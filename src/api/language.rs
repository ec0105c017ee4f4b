//! `@synchronized`, `for...in`, and which optional features the runtime has.

use super::classes::name_or_nil;
use crate::compat::preloading;
use crate::memory::monitor;
use crate::model::hooks::Hook;
use crate::model::{ClassRef, Id, Object};
use crate::sys::fatal;
use std::ffi::c_int;

const SUCCESS: c_int = 0;
const NOT_OWNING_THREAD: c_int = -1;

#[unsafe(no_mangle)]
pub extern "C" fn objc_sync_enter(object: Id) -> c_int {
    if let Some(object) = object {
        monitor::enter(object);
    }
    SUCCESS
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_sync_exit(object: Id) -> c_int {
    if object.is_none_or(monitor::exit) { SUCCESS } else { NOT_OWNING_THREAD }
}

type MutationHandler = extern "C-unwind" fn(Id);

pub(super) static MUTATION_HANDLER: Hook<MutationHandler> = Hook::unset();

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_enumerationMutation(collection: Id) {
    // SAFETY: a function of this name has this type.
    let displaced = preloading::displaced(c"objc_enumerationMutation").map(|function| unsafe { function.cast() });
    let Some(handler) = displaced.or(MUTATION_HANDLER.get()) else {
        let class = name_or_nil(collection.and_then(Object::try_class).map(ClassRef::visible));
        fatal!("a collection of class {class} was changed while it was being enumerated");
    };
    handler(collection);
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setEnumerationMutationHandler(handler: Option<MutationHandler>) {
    MUTATION_HANDLER.replace(handler);
}

/// The numbers are those of `<objc/capabilities.h>`.
#[unsafe(no_mangle)]
pub extern "C" fn objc_test_capability(capability: c_int) -> c_int {
    const TYPE_DEPENDENT_DISPATCH: c_int = 6;
    const LOW_MEMORY: c_int = 7;
    const GARBAGE_COLLECTION: c_int = 12;
    const LAST: c_int = 17;
    ((0..=LAST).contains(&capability)
        && ![TYPE_DEPENDENT_DISPATCH, LOW_MEMORY, GARBAGE_COLLECTION].contains(&capability))
    .into()
}
