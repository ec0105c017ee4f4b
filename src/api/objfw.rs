//! The functions that only ObjFW's runtime has.

use super::c_types::Class;
use crate::compat::objfw;
use crate::model::{Id, Object, Runtime, Sel, registry};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[unsafe(no_mangle)]
pub extern "C" fn objc_registerTaggedPointerClass(class: Class) -> c_int {
    class.and_then(objfw::claim_tag).map_or(-1, |tag| tag as c_int)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setTaggedPointerSecret(secret: usize) {
    objfw::set_secret(secret);
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_createTaggedPointer(tag: c_int, value: usize) -> Id {
    objfw::tagged_pointer(tag.try_into().ok()?, value)
}

#[unsafe(no_mangle)]
pub extern "C" fn object_isTaggedPointer(object: Id) -> bool {
    object.is_some_and(Object::is_tagged)
}

#[unsafe(no_mangle)]
pub extern "C" fn object_getTaggedPointerValue(object: Id) -> usize {
    object.map_or(0, objfw::tagged_value)
}

/// Frees nothing: the runtime's data stays reachable, so a leak checker does not report it.
#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_deinit() {
    // ORDERING: it guards no data.
    static HAS_RUN: AtomicBool = AtomicBool::new(false);
    let Some(unload) = Sel::find(c"unload").filter(|_| !HAS_RUN.swap(true, Relaxed)) else { return };
    let mut superclasses_first = Vec::new();
    let mut runtime = Runtime::lock();
    for root in registry::all_classes(&runtime).into_iter().filter(|class| class.superclass().is_none()) {
        root.metaclass().walk_tree(&mut runtime, |runtime, metaclass| {
            let own = metaclass.state(runtime).methods.iter().filter(|method| method.name.key() == unload.key());
            superclasses_first.extend(own.map(|method| (metaclass.record().instance_class, method)));
            true
        });
    }
    drop(runtime);
    for (class, method) in superclasses_first.into_iter().rev() {
        // SAFETY: `+unload` takes no arguments and returns nothing.
        unsafe { method.call(class.as_object()) };
    }
}
