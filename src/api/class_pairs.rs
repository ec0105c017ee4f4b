//! Making and freeing classes at run time.

use super::c_types::{Class, Str};
use crate::compat::dialect::Dialect;
use crate::compat::gcc_instances;
use crate::edit::{builtin, methods, pair};
use crate::loader;
use crate::model::{ClassRef, Flags, Runtime};
use crate::sys::warning;

#[unsafe(no_mangle)]
pub extern "C" fn objc_allocateClassPair(superclass: Class, name: Str<'_>, extra_bytes: usize) -> Class {
    let superclass = superclass.map(ClassRef::registered);
    let is_gcc_root = superclass.is_none() && gcc_instances::process_has_gcc_code();
    let own_dialect = superclass.is_none_or(builtin::gives_way).then(Dialect::of_executable);
    let class = pair::allocate(&mut Runtime::lock(), superclass, name?, extra_bytes)?;
    class.set(Flags::NONE.with(Flags::PLAIN_MALLOC, is_gcc_root));
    own_dialect.into_iter().for_each(|dialect| methods::set_dialect(&mut Runtime::lock(), class, dialect));
    Some(class)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_registerClassPair(class: Class) {
    if let Some(class) = class.filter(|class| class.registered().is(Flags::UNDER_CONSTRUCTION)) {
        pair::finish(class);
        loader::class_was_registered(class);
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_duplicateClass(original: Class, name: Str<'_>, extra_bytes: usize) -> Class {
    let original = original.filter(|class| !class.registered().is(Flags::META))?;
    let copy = pair::duplicate(&mut Runtime::lock(), original, name?, extra_bytes)?;
    loader::class_was_registered(copy);
    Some(copy)
}

/// # Safety
/// Nothing uses the class or its instances any more.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_disposeClassPair(class: Class) {
    let Some(class) = class.map(ClassRef::registered) else { return };
    if !class.is(Flags::DISPOSABLE) || class.is(Flags::META | Flags::HIDDEN) {
        return warning!("class {class} is not disposed of: it did not come from objc_allocateClassPair");
    }
    if pair::has_subclasses(&Runtime::lock(), class) {
        return warning!("class {class} is not disposed of: it still has subclasses");
    }
    // SAFETY: the caller's promise.
    unsafe { pair::free(class) };
}
