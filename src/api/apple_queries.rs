//! The queries that answer differently in Apple's dialect. Its headers bind the usual names to these.
//!
//! The choice is the caller's and not the class's, because a Foundation built for libobjc2 asks the
//! same questions about the same classes, and needs libobjc2's answers.

use super::c_types::{Class, Selector};
use super::methods::{self, MethodRef};
use super::{class_lookup, protocols};
use crate::compat::dialect::Dialect::Apple;
use crate::dispatch::{ReturnKind, cpu};
use crate::model::{ClassRef, Imp, Protocol};
use std::ffi::c_int;

/// # Safety
/// `buffer` is null or has room for `capacity` classes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __apple_objc_getClassList(buffer: *mut ClassRef, capacity: c_int) -> c_int {
    // SAFETY: the caller's promise.
    unsafe { class_lookup::list_classes(buffer, capacity, Apple) }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __apple_class_getInstanceMethod(class: Class, selector: Selector) -> MethodRef {
    methods::find_or_resolve(class?, selector?, Apple)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __apple_class_getClassMethod(class: Class, selector: Selector) -> MethodRef {
    methods::find_or_resolve(methods::class_side(class?), selector?, Apple)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __apple_class_respondsToSelector(class: Class, selector: Selector) -> bool {
    class.zip(selector).is_some_and(|(class, selector)| methods::responds(class, selector, Apple))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __apple_class_getMethodImplementation(class: Class, selector: Selector) -> Option<Imp> {
    Some(methods::implementation(class?, selector?, cpu::any_forwarder(), Apple))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __apple_class_getMethodImplementation_stret(class: Class, selector: Selector) -> Option<Imp> {
    Some(methods::implementation(class?, selector?, cpu::forwarder(ReturnKind::Memory), Apple))
}

#[unsafe(no_mangle)]
pub extern "C" fn __apple_class_conformsToProtocol(class: Class, protocol: Option<Protocol>) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| protocols::conforms(class.registered(), protocol, Apple))
}

#[unsafe(no_mangle)]
pub extern "C" fn __apple_class_addProtocol(class: Class, protocol: Option<Protocol>) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| protocols::add(class.registered(), protocol, Apple))
}
