//! Selectors.

use super::c_types::{Out, Selector, Str, copy_list, fill};
use crate::model::Sel;
use crate::sys::Text;
use std::ffi::c_uint;

#[inline(always)]
fn register(name: Str<'_>) -> Selector {
    Some(Sel::register(name?.as_c_str()).untyped())
}

fn find(name: Str<'_>) -> Selector {
    Sel::find(name?.as_c_str())
}

/// One for each distinct signature.
fn typed_selectors(name: Str<'_>, with: fn(Sel, Text<'_>) -> Sel) -> Vec<Sel> {
    find(name).into_iter().flat_map(|name| name.signatures().map(move |types| with(name, types))).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_registerName(name: Str<'_>) -> Selector {
    register(name)
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_getUid(name: Str<'_>) -> Selector {
    // Keeps an address of its own, by which `in_gdb/native_sends.py` knows a call from gdb's parser.
    register(std::hint::black_box(name))
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_registerTypedName_np(name: Str<'_>, types: Str<'_>) -> Selector {
    let Some(types) = types else { return register(name) };
    Some(Sel::register(name?.as_c_str()).with_types(types))
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_registerTypedName(name: Str<'_>, types: Str<'_>) -> Selector {
    let Some(types) = types else { return register(name) };
    Some(Sel::register(name?.as_c_str()).with_signature(types))
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_getName(selector: Selector) -> Text<'static> {
    selector.map_or(Text::new(c"<null selector>"), Sel::name)
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_isEqual(first: Selector, second: Selector) -> bool {
    first == second
}

/// # Safety
/// `selector` is null, or a word can be read at it if it is aligned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sel_isMapped(selector: *const usize) -> bool {
    // SAFETY: the caller's promise.
    selector.is_aligned() && unsafe { selector.as_ref() }.is_some_and(|&key| Sel::is_own(key))
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_getType_np(selector: Selector) -> Str<'static> {
    selector?.types()
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_getTypeEncoding(selector: Selector) -> Str<'static> {
    selector?.types()
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_getTypedSelector(name: Str<'_>) -> Selector {
    let name = find(name)?;
    let mut signatures = name.signatures();
    signatures.next().filter(|_| signatures.next().is_none()).map(|only| name.with_signature(only))
}

/// # Safety
/// `types` is null or has room for `capacity` strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sel_copyTypes_np(name: Str<'_>, types: *mut Text<'static>, capacity: c_uint) -> c_uint {
    let signatures: Vec<_> = find(name).into_iter().flat_map(Sel::signatures).collect();
    // SAFETY: the caller's promise.
    unsafe { fill(types, capacity as usize, &signatures) };
    signatures.len() as c_uint
}

/// # Safety
/// `selectors` is null or has room for `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sel_copyTypedSelectors_np(name: Str<'_>, selectors: *mut Sel, capacity: c_uint) -> c_uint {
    let typed = typed_selectors(name, Sel::with_types);
    // SAFETY: the caller's promise.
    unsafe { fill(selectors, capacity as usize, &typed) };
    typed.len() as c_uint
}

#[unsafe(no_mangle)]
pub extern "C" fn sel_copyTypedSelectorList(name: Str<'_>, count: Out<'_, c_uint>) -> *mut Sel {
    copy_list(
        typed_selectors(name, Sel::with_signature).into_iter().chain(find(name).map(Sel::untyped)).collect(),
        count,
    )
}
