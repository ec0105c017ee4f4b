//! Declared properties.

use super::c_types::{Class, Out, Str, copy_list, copy_list_with_room, copy_text};
use crate::edit::pair;
use crate::model::{ClassRef, Property, Runtime, attributes};
use crate::sys::Text;
use std::ffi::{c_char, c_uint};
use std::ptr;

pub type PropertyRef = Option<&'static Property>;

/// `objc_property_attribute_t`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Attribute {
    name: Str<'static>,
    value: Str<'static>,
}

/// The attribute string for a caller's list. An attribute with no value is left out, as by Apple.
///
/// # Safety
/// `list` is null or has `count` entries.
pub unsafe fn attribute_text(list: *const Attribute, count: c_uint) -> Vec<u8> {
    // SAFETY: the caller's promise.
    let list = if list.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(list, count as usize) } };
    attributes::join(list.iter().filter_map(|attribute| Some((attribute.name?.bytes(), attribute.value?.bytes()))))
}

fn attributes_of(property: PropertyRef) -> impl Iterator<Item = (&'static [u8], &'static [u8])> {
    attributes::parse(property.map_or(b"", |property| property.attributes().bytes()))
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getProperty(class: Class, name: Str<'_>) -> PropertyRef {
    class?.registered().find_property(&Runtime::lock(), name?)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_copyPropertyList(class: Class, count: Out<'_, c_uint>) -> *mut &'static Property {
    let properties = class.map(|class| class.registered().state(&Runtime::lock()).properties().collect());
    copy_list(properties.unwrap_or_default(), count)
}

/// # Safety
/// `attributes` is null or has `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn class_addProperty(
    class: Class,
    name: Str<'_>,
    attributes: *const Attribute,
    count: c_uint,
) -> bool {
    let Some((class, name)) = class.map(ClassRef::registered).zip(name) else { return false };
    let mut runtime = Runtime::lock();
    let is_new = !class.state(&runtime).properties().any(|property| property.name == name);
    if is_new {
        // SAFETY: the caller's promise.
        pair::set_property(&mut runtime, class, name, &unsafe { attribute_text(attributes, count) });
    }
    is_new
}

/// # Safety
/// `attributes` is null or has `count` entries.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn class_replaceProperty(
    class: Class,
    name: Str<'_>,
    attributes: *const Attribute,
    count: c_uint,
) {
    if let Some((class, name)) = class.map(ClassRef::registered).zip(name) {
        // SAFETY: the caller's promise.
        pair::set_property(&mut Runtime::lock(), class, name, &unsafe { attribute_text(attributes, count) });
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn property_getName(property: PropertyRef) -> Str<'static> {
    Some(property?.name)
}

#[unsafe(no_mangle)]
pub extern "C" fn property_getAttributes(property: PropertyRef) -> Str<'static> {
    property.map(Property::attributes)
}

/// The strings follow the list in its own allocation.
#[unsafe(no_mangle)]
pub extern "C" fn property_copyAttributeList(property: PropertyRef, count: Out<'_, c_uint>) -> *mut Attribute {
    let pairs: Vec<_> = attributes_of(property).collect();
    let text_size = pairs.iter().map(|(name, value)| name.len() + value.len() + 2).sum();
    let list = copy_list_with_room(vec![Attribute { name: None, value: None }; pairs.len()], text_size, count);
    let mut free = list.wrapping_add(pairs.len() + 1).cast::<c_char>();
    for (index, (name, value)) in pairs.into_iter().enumerate().filter(|_| !list.is_null()) {
        // SAFETY: room was made for each entry, and for each text with a zero after it.
        unsafe {
            let [name, value] = [name, value].map(|text| {
                let copy = free;
                copy.copy_from_nonoverlapping(text.as_ptr().cast(), text.len());
                free = copy.add(text.len() + 1);
                Text::from_ptr(copy)
            });
            list.add(index).write(Attribute { name, value });
        }
    }
    list
}

#[unsafe(no_mangle)]
pub extern "C" fn property_copyAttributeValue(property: PropertyRef, name: Str<'_>) -> *mut c_char {
    let found = attributes_of(property).find(|&(own, _)| Some(own) == name.map(Text::bytes));
    found.map_or(ptr::null_mut(), |(_, value)| copy_text(value))
}
