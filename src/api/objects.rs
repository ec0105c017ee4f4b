//! An object's class, and methods that one object has to itself.

use super::c_types::{Class, Selector, Str};
use super::classes::name_or_nil;
use crate::edit::{hidden, methods};
use crate::memory::{association, class_change};
use crate::model::class::RawClass;
use crate::model::{ClassRef, Id, Imp, Runtime, object};
use crate::sys::Text;
use std::ffi::c_void;
use std::ptr;

#[inline(always)]
fn class_of(object: Id) -> Class {
    object?.try_class().map(ClassRef::visible)
}

#[unsafe(no_mangle)]
pub extern "C" fn object_getClass(object: Id) -> Class {
    class_of(object)
}

/// # Safety
/// If `class` is aligned and not null, it is a class.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setClass(object: Id, class: *mut RawClass) -> *mut RawClass {
    match object {
        // SAFETY: the caller's promise.
        Some(object) if !object.is_tagged() => unsafe { class_change::set_class(object, class) },
        _ => class_of(object).map_or(ptr::null_mut(), ClassRef::as_ptr),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn object_getClassName(object: Id) -> Text<'static> {
    name_or_nil(class_of(object))
}

#[unsafe(no_mangle)]
pub extern "C" fn object_isClass(object: Id) -> bool {
    object.is_some_and(|object| object.as_class().is_some())
}

#[unsafe(no_mangle)]
pub extern "C" fn object_getIndexedIvars(object: Id) -> *mut c_void {
    let object = object.filter(|object| !object.is_tagged());
    object.map_or(ptr::null_mut(), |object| object.as_ptr().wrapping_byte_add(object.class().instance_size()))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_registerSmallObjectClass_np(class: Class, tag: usize) -> bool {
    class.is_some_and(|class| object::register_tagged_class(tag, class))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn object_addMethod_np(object: Id, selector: Selector, imp: Option<Imp>, types: Str<'_>) -> bool {
    let (Some(object), Some(selector), Some(imp)) = (object, selector, imp) else { return false };
    hidden::class_of(object)
        .is_some_and(|class| methods::add(&mut Runtime::lock(), class, selector, imp, types).is_none())
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn object_replaceMethod_np(
    object: Id,
    selector: Selector,
    imp: Option<Imp>,
    types: Str<'_>,
) -> Option<Imp> {
    let (selector, imp) = (selector?, imp?);
    let class = hidden::class_of(object?)?;
    methods::replace(&mut Runtime::lock(), class, selector, imp, types)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn object_clone_np(prototype: Id) -> Id {
    hidden::clone(prototype?)
}

#[unsafe(no_mangle)]
pub extern "C" fn object_getPrototype_np(object: Id) -> Id {
    association::prototype(object?)
}
