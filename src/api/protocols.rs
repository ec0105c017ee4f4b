//! Protocols.

use super::c_types::{Bool, Class, Out, Selector, Str, copy_list};
use super::properties::{Attribute, PropertyRef, attribute_text};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::model::protocol::{Contents, MethodDescription, Section};
use crate::model::{ClassRef, List, Property, Protocol, Runtime, memo};
use crate::sys::{Text, warning};
use std::ffi::c_uint;

type ProtocolRef = Option<Protocol>;

/// `struct objc_method_description`.
#[derive(Default)]
#[repr(C)]
pub struct Description {
    name: Selector,
    types: Str<'static>,
}

impl Description {
    fn of(method: MethodDescription, dialect: Dialect) -> Self {
        Self { name: Some(method.name.as_method_name(method.types, dialect)), types: method.types }
    }
}

fn section(required: Bool, instance: Bool) -> Section {
    Section { is_required: required.get(), is_instance: instance.get() }
}

fn copy_from<T>(protocol: ProtocolRef, count: Out<'_, c_uint>, read: impl FnOnce(&Contents) -> Vec<T>) -> *mut T {
    copy_list(protocol.map(|protocol| read(protocol.contents(&Runtime::lock()))).unwrap_or_default(), count)
}

fn extend(protocol: Protocol, change: impl FnOnce(&mut Contents)) {
    let mut runtime = Runtime::lock();
    match protocol.contents_mut(&mut runtime) {
        contents if contents.is_under_construction => change(contents),
        _ => warning!("protocol {} is not changed: it has been registered", protocol.name()),
    }
}

/// A caller in Apple's dialect has entry points of its own, so this one is in another.
#[inline(always)]
fn asking_dialect(class: ClassRef) -> Dialect {
    if class.dialect() == Dialect::Gcc { Dialect::Gcc } else { Dialect::Gnustep }
}

#[inline(always)]
pub(super) fn conforms(class: ClassRef, protocol: Protocol, dialect: Dialect) -> bool {
    let question = [class.address() | usize::from(dialect.has(Behaviour::ConformanceIsInherited)), protocol.address()];
    memo::recall(question, |runtime| class.conforms_to(runtime, protocol, dialect).into()) != 0
}

pub(super) fn add(class: ClassRef, protocol: Protocol, dialect: Dialect) -> bool {
    let mut runtime = Runtime::lock();
    let is_new = !class.conforms_to(&runtime, protocol, dialect);
    if is_new {
        class.adopt(&mut runtime, protocol);
    }
    is_new
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_getProtocol(name: Str<'_>) -> ProtocolRef {
    Protocol::named(&Runtime::lock(), name?)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_copyProtocolList(count: Out<'_, c_uint>) -> *mut Protocol {
    copy_list(Protocol::all(&Runtime::lock()).collect(), count)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_conformsToProtocol(class: Class, protocol: ProtocolRef) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| conforms(class, protocol, asking_dialect(class)))
}

#[unsafe(no_mangle)]
pub extern "C" fn class_copyProtocolList(class: Class, count: Out<'_, c_uint>) -> *mut Protocol {
    let protocols = class.map(|class| class.registered().state(&Runtime::lock()).protocols.clone());
    copy_list(protocols.unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_addProtocol(class: Class, protocol: ProtocolRef) -> bool {
    class.zip(protocol).is_some_and(|(class, protocol)| add(class, protocol, asking_dialect(class)))
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_getName(protocol: ProtocolRef) -> Str<'static> {
    protocol.map(Protocol::name)
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_isEqual(first: ProtocolRef, second: ProtocolRef) -> bool {
    first.is_some() && first == second
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_conformsToProtocol(protocol: ProtocolRef, other: ProtocolRef) -> bool {
    let Some((protocol, other)) = protocol.zip(other) else { return false };
    memo::recall([protocol.address(), other.address()], |runtime| protocol.conforms_to(runtime, other).into()) != 0
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_copyProtocolList(protocol: ProtocolRef, count: Out<'_, c_uint>) -> *mut Protocol {
    copy_from(protocol, count, |contents| contents.parents.clone())
}

fn find_method(protocol: ProtocolRef, selector: Selector, section: Section) -> Option<(MethodDescription, Dialect)> {
    let (protocol, runtime) = (protocol?, Runtime::lock());
    Some((protocol.find_method(&runtime, section, selector?)?, protocol.contents(&runtime).dialect))
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_getMethodDescription(
    protocol: ProtocolRef,
    selector: Selector,
    required: Bool,
    instance: Bool,
) -> Description {
    find_method(protocol, selector, section(required, instance))
        .map(|(method, dialect)| Description::of(method, dialect))
        .unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn _protocol_getMethodTypeEncoding(
    protocol: ProtocolRef,
    selector: Selector,
    required: Bool,
    instance: Bool,
) -> Str<'static> {
    find_method(protocol, selector, section(required, instance))
        .and_then(|(method, _)| method.extended_types.or(method.types))
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_copyMethodDescriptionList(
    protocol: ProtocolRef,
    required: Bool,
    instance: Bool,
    count: Out<'_, c_uint>,
) -> *mut Description {
    let index = section(required, instance).index();
    copy_from(protocol, count, |contents| {
        contents.methods[index].iter().map(|&method| Description::of(method, contents.dialect)).collect()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_getProperty(
    protocol: ProtocolRef,
    name: Str<'_>,
    required: Bool,
    instance: Bool,
) -> PropertyRef {
    protocol?.find_property(&Runtime::lock(), section(required, instance), name?)
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_copyPropertyList(protocol: ProtocolRef, count: Out<'_, c_uint>) -> *mut &'static Property {
    copy_from(protocol, count, |contents| {
        contents.properties(Section { is_required: true, is_instance: true }).collect()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_copyPropertyList2(
    protocol: ProtocolRef,
    count: Out<'_, c_uint>,
    required: Bool,
    instance: Bool,
) -> *mut &'static Property {
    copy_from(protocol, count, |contents| contents.properties(section(required, instance)).collect())
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_allocateProtocol(name: Str<'_>) -> ProtocolRef {
    Protocol::allocate(&Runtime::lock(), name?)
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_addMethodDescription(
    protocol: ProtocolRef,
    selector: Selector,
    types: Str<'_>,
    required: Bool,
    instance: Bool,
) {
    if let Some((protocol, selector)) = protocol.zip(selector) {
        let types = types.map(|types| selector.lasting_types(types));
        let method = MethodDescription { name: selector.canonical(), types, extended_types: None };
        extend(protocol, |contents| contents.methods[section(required, instance).index()].push(method));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn protocol_addProtocol(protocol: ProtocolRef, parent: ProtocolRef) {
    if let Some((protocol, parent)) = protocol.zip(parent) {
        extend(protocol, |contents| contents.parents.push(parent.canonical()));
    }
}

/// # Safety
/// `attributes` is null or has `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn protocol_addProperty(
    protocol: ProtocolRef,
    name: Str<'_>,
    attributes: *const Attribute,
    count: c_uint,
    required: Bool,
    instance: Bool,
) {
    if let Some((protocol, name)) = protocol.zip(name) {
        // SAFETY: the caller's promise.
        let attributes = unsafe { attribute_text(attributes, count) };
        extend(protocol, |contents| {
            let property = Property::new(Text::leak(name.bytes()), Text::leak(&attributes));
            contents.properties[section(required, instance).index()].push(List::leak(vec![property]));
        });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_registerProtocol(protocol: ProtocolRef) {
    if let Some(protocol) = protocol.filter(|protocol| !protocol.register(&mut Runtime::lock())) {
        warning!("protocol {} is not registered: another has taken its name", protocol.name());
    }
}
