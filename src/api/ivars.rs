//! Instance variables.

use super::c_types::{Bool, Class, Out, Str, copy_list, give};
use crate::compat::dialect::Behaviour;
use crate::edit::pair::{self, NewIvar};
use crate::memory::ivars;
use crate::model::encoding::layout_of;
use crate::model::ivar::Ownership;
use crate::model::{ClassRef, Flags, Id, Ivar, Object, Runtime, word_layout};
use std::ffi::{c_uint, c_void};
use std::ptr;

type IvarRef = Option<&'static Ivar>;

fn find(class: Class, name: Str<'_>) -> IvarRef {
    class?.registered().find_ivar(&Runtime::lock(), name?)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getInstanceVariable(class: Class, name: Str<'_>) -> IvarRef {
    find(class, name)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getClassVariable(class: Class, name: Str<'_>) -> IvarRef {
    find(class.map(|class| class.registered().metaclass()), name)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_copyIvarList(class: Class, count: Out<'_, c_uint>) -> *mut &'static Ivar {
    let ivars = class.map(|class| class.registered().state(&Runtime::lock()).ivars().collect());
    copy_list(ivars.unwrap_or_default(), count)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_addIvar(class: Class, name: Str<'_>, size: usize, log2_alignment: u8, types: Str<'_>) -> bool {
    let (Some(class), Some(_), Some(alignment)) = (class, name, 1_u32.checked_shl(log2_alignment.into())) else {
        return false;
    };
    let class = class.registered();
    pair::add_ivar(&mut Runtime::lock(), class, &NewIvar { name, types, size, alignment: alignment as usize }).is_some()
}

#[unsafe(no_mangle)]
pub extern "C" fn ivar_getName(ivar: IvarRef) -> Str<'static> {
    ivar?.name
}

#[unsafe(no_mangle)]
pub extern "C" fn ivar_getTypeEncoding(ivar: IvarRef) -> Str<'static> {
    ivar?.types
}

#[unsafe(no_mangle)]
pub extern "C" fn ivar_getOffset(ivar: IvarRef) -> isize {
    ivar.map_or(0, Ivar::offset)
}

fn with_storage(object: Id) -> Id {
    object.filter(|object| !object.is_tagged())
}

fn find_in(object: Id, name: Str<'_>) -> IvarRef {
    find(with_storage(object).and_then(Object::try_class), name)
}

unsafe fn get(object: Id, ivar: IvarRef) -> Id {
    // SAFETY: the callers' promise.
    unsafe { ivars::get(with_storage(object)?, ivar?) }
}

unsafe fn set(object: Id, ivar: IvarRef, value: Id, default: Ownership) {
    if let (Some(object), Some(ivar)) = (with_storage(object), ivar) {
        // SAFETY: the callers' promise.
        unsafe { ivars::set(object, ivar, value, default) };
    }
}

/// # Safety
/// Here and in the two functions below, the ivar is one of the object's and is a word long.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getIvar(object: Id, ivar: IvarRef) -> Id {
    // SAFETY: the caller's promise.
    unsafe { get(object, ivar) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setIvar(object: Id, ivar: IvarRef, value: Id) {
    // SAFETY: the caller's promise.
    unsafe { set(object, ivar, value, Ownership::Unretained) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setIvarWithStrongDefault(object: Id, ivar: IvarRef, value: Id) {
    // SAFETY: the caller's promise.
    unsafe { set(object, ivar, value, Ownership::Strong) };
}

/// The bytes of a struct, union or array. These have no value that is a word, so the calls by name
/// pass them by address in libobjc2's dialect.
fn aggregate(object: Id, ivar: IvarRef) -> Option<*mut [u8]> {
    let ivar = ivar?;
    let types = ivar.types?.bytes();
    types.first().filter(|code| b"{([".contains(code))?;
    object.filter(|object| object.class().dialect().has(Behaviour::AggregateIvarsGoByAddress))?;
    let size = if ivar.size == 0 { layout_of(types).ok()?.size } else { ivar.size as usize };
    Some(ptr::slice_from_raw_parts_mut(object?.as_ptr().cast::<u8>().wrapping_offset(ivar.offset()), size))
}

unsafe fn set_by_name(object: Id, name: Str<'_>, value: *mut c_void, default: Ownership) -> IvarRef {
    let ivar = find_in(object, name);
    match aggregate(object, ivar) {
        Some(_) if value.is_null() => {}
        // SAFETY: the callers' promise.
        Some(bytes) => unsafe { bytes.cast::<u8>().copy_from(value.cast(), bytes.len()) },
        // SAFETY: the callers' promise.
        None => unsafe { set(object, ivar, Object::from_ptr(value), default) },
    }
    ivar
}

/// # Safety
/// Here and in the two functions below, the ivar is a word long or an aggregate, which is set from
/// a pointer to one of its type.
#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_getInstanceVariable(
    object: Id,
    name: Str<'_>,
    value: Out<'_, *mut c_void>,
) -> IvarRef {
    let ivar = find_in(object, name);
    if value.is_some() {
        // SAFETY: the caller's promise.
        let word = || unsafe { get(object, ivar) }.map_or(ptr::null_mut(), Object::as_ptr);
        give(value, aggregate(object, ivar).map_or_else(word, <*mut [u8]>::cast));
    }
    ivar
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setInstanceVariable(object: Id, name: Str<'_>, value: *mut c_void) -> IvarRef {
    // SAFETY: the caller's promise.
    unsafe { set_by_name(object, name, value, Ownership::Unretained) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn object_setInstanceVariableWithStrongDefault(
    object: Id,
    name: Str<'_>,
    value: *mut c_void,
) -> IvarRef {
    // SAFETY: the caller's promise.
    unsafe { set_by_name(object, name, value, Ownership::Strong) }
}

/// Only Apple's format has layout strings. For the others, one is made on first use.
fn layout(class: ClassRef, ownership: Ownership) -> Str<'static> {
    const WORD: usize = size_of::<usize>();
    let index = usize::from(ownership == Ownership::Weak);
    let mut runtime = Runtime::lock();
    let state = class.state_mut(&mut runtime);
    state.rare().and_then(|rare| rare.layouts[index]).or_else(|| {
        let first_word = (state.ivars().next()?.offset() as usize).div_ceil(WORD);
        let offsets = state.ivars().filter(|ivar| ivar.ownership() == ownership).flat_map(Ivar::word_offsets);
        let encoded = word_layout::encode(offsets.map(|offset| offset as usize / WORD - first_word));
        let layout = (!encoded.is_empty()).then(|| state.own_text(&encoded))?;
        Some(*state.rare_mut().layouts[index].insert(layout))
    })
}

fn set_layout(class: Class, ownership: Ownership, layout: Str<'_>) {
    if let Some(class) = class.filter(|class| class.registered().is(Flags::UNDER_CONSTRUCTION)) {
        let mut runtime = Runtime::lock();
        let state = class.state_mut(&mut runtime);
        state.rare_mut().layouts[usize::from(ownership == Ownership::Weak)] =
            layout.map(|layout| state.own_text(layout.bytes()));
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getIvarLayout(class: Class) -> Str<'static> {
    layout(class?.registered(), Ownership::Strong)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_getWeakIvarLayout(class: Class) -> Str<'static> {
    layout(class?.registered(), Ownership::Weak)
}

#[unsafe(no_mangle)]
pub extern "C" fn class_setIvarLayout(class: Class, layout: Str<'_>) {
    set_layout(class, Ownership::Strong, layout);
}

#[unsafe(no_mangle)]
pub extern "C" fn class_setWeakIvarLayout(class: Class, layout: Str<'_>) {
    set_layout(class, Ownership::Weak, layout);
}

/// There is no collector to hide the ivar from, as in GCC's runtime when it is built without one.
#[unsafe(no_mangle)]
pub extern "C" fn class_ivar_set_gcinvisible(_class: Class, _name: Str<'_>, _is_invisible: Bool) {}
