//! Finding, adding and replacing methods.

use super::c_types::{Class, Out, Selector, Str, copy_list};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::dispatch::ReturnKind;
use crate::dispatch::{cache, cpu, forward, initialize, lookup};
use crate::edit::methods;
use crate::model::{ClassRef, Flags, Id, Imp, Method, Runtime, Sel};
use crate::sys::tsan;
use std::ffi::c_uint;

pub type MethodRef = Option<&'static Method>;

/// `caller`, here and below, is the dialect of the entry point.
pub(super) fn find_or_resolve(class: ClassRef, selector: Sel, caller: Dialect) -> MethodRef {
    lookup::method(class, selector).or_else(|| {
        forward::resolve(class, selector, caller);
        lookup::method(class, selector)
    })
}

pub(super) fn class_side(class: ClassRef) -> ClassRef {
    class.record().instance_class.metaclass()
}

#[cold]
fn initialize_for(behaviour: Behaviour, class: ClassRef) {
    let is_finished = !class.record().instance_class.is(Flags::UNDER_CONSTRUCTION);
    if is_finished && class.dialect().has(behaviour) {
        initialize::ensure(class);
    }
}

#[inline(always)]
pub(super) fn responds(class: ClassRef, selector: Sel, caller: Dialect) -> bool {
    let entry = if class.is(Flags::INITIALIZED) { cache::entry(class, selector) } else { None };
    match entry.map(cache::Entry::imp) {
        Some(Some(_)) => true,
        Some(None) if !caller.has(Behaviour::RespondsAsksResolver) => false,
        _ => responds_slowly(class, selector, caller),
    }
}

/// Out of line, so that a cached answer needs no stack frame.
#[cold]
#[inline(never)]
fn responds_slowly(class: ClassRef, selector: Sel, caller: Dialect) -> bool {
    if !class.is(Flags::INITIALIZED) {
        initialize_for(Behaviour::RespondsRunsInitialize, class);
    }
    lookup::responds(class, selector)
        || caller.has(Behaviour::RespondsAsksResolver) && find_or_resolve(class, selector, caller).is_some()
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_getInstanceMethod(class: Class, selector: Selector) -> MethodRef {
    let (class, selector) = (class?, selector?);
    lookup::method(class, selector).or_else(|| {
        if class.is(Flags::META) && class.dialect().has(Behaviour::InstanceQueryIsForInstances) {
            return None;
        }
        if !class.is(Flags::INITIALIZED) {
            initialize_for(Behaviour::InstanceQueryIsForInstances, class);
        }
        forward::resolve(class, selector, Dialect::Gnustep);
        lookup::method(class, selector)
    })
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_getClassMethod(class: Class, selector: Selector) -> MethodRef {
    find_or_resolve(class_side(class?), selector?, Dialect::Gnustep)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_copyMethodList(class: Class, count: Out<'_, c_uint>) -> *mut &'static Method {
    let methods = class.map(|class| class.registered().state(&Runtime::lock()).methods.iter().collect());
    copy_list(methods.unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_respondsToSelector(class: Class, selector: Selector) -> bool {
    class.zip(selector).is_some_and(|(class, selector)| responds(class, selector, Dialect::Gnustep))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __objc_responds_to(object: Id, selector: Selector) -> bool {
    object.zip(selector).is_some_and(|(object, selector)| responds(object.class(), selector, Dialect::Gnustep))
}

#[inline(always)]
pub(super) fn implementation(class: ClassRef, selector: Sel, forwarder: Imp, caller: Dialect) -> Imp {
    cache::sendable(class, selector).unwrap_or_else(|| forward::imp_for_class(class, selector, forwarder, caller))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_getMethodImplementation(class: Class, selector: Selector) -> Option<Imp> {
    Some(implementation(class?, selector?, cpu::any_forwarder(), Dialect::Gnustep))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn class_getMethodImplementation_stret(class: Class, selector: Selector) -> Option<Imp> {
    Some(implementation(class?, selector?, cpu::forwarder(ReturnKind::Memory), Dialect::Gnustep))
}

#[unsafe(no_mangle)]
pub extern "C" fn class_addMethod(class: Class, selector: Selector, imp: Option<Imp>, types: Str<'_>) -> bool {
    let (Some(class), Some(selector), Some(imp)) = (class.map(ClassRef::registered), selector, imp) else {
        return false;
    };
    methods::add(&mut Runtime::lock(), class, selector, imp, types).is_none()
}

#[unsafe(no_mangle)]
pub extern "C" fn class_replaceMethod(
    class: Class,
    selector: Selector,
    imp: Option<Imp>,
    types: Str<'_>,
) -> Option<Imp> {
    let (class, selector, imp) = (class?.registered(), selector?, imp?);
    let runtime = &mut Runtime::lock();
    methods::replace(runtime, class, selector, imp, types).or_else(|| {
        let superclass = class.superclass().filter(|_| class.dialect().has(Behaviour::ReplaceReturnsInherited));
        superclass?.find_method(runtime, selector).map(Method::imp)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getName(method: MethodRef) -> Selector {
    method.map(methods::name_of)
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getTypedSelector_np(method: MethodRef) -> Selector {
    method.map(Method::typed_name)
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getDescription(method: MethodRef) -> *const Sel {
    method.map_or(std::ptr::null(), methods::description_of)
}

#[unsafe(no_mangle)]
pub extern "C" fn method_getImplementation(method: MethodRef) -> Option<Imp> {
    method.map(Method::imp).inspect(|imp| tsan::acquire(imp.as_ptr()))
}

#[unsafe(no_mangle)]
pub extern "C" fn method_setImplementation(method: MethodRef, imp: Option<Imp>) -> Option<Imp> {
    Some(methods::set_imp(&mut Runtime::lock(), method?, imp?))
}

#[unsafe(no_mangle)]
pub extern "C" fn method_exchangeImplementations(first: MethodRef, second: MethodRef) {
    if let Some((first, second)) = first.zip(second) {
        methods::exchange(&mut Runtime::lock(), first, second);
    }
}
