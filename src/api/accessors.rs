//! What synthesized accessors call.
//!
//! # Safety
//! In every function here, an offset is that of an object ivar of `object`, or zero, and the two
//! pointers of a copy are to values of the size or type that is copied.

use super::c_types::{Bool, Selector};
use crate::arch::return_site::pass_return_address;
use crate::memory::accessor::{self, PROPERTY_LOCKS, Semantics};
use crate::model::Id;
use std::ffi::c_void;

#[unsafe(no_mangle)]
#[unsafe(naked)]
pub unsafe extern "C-unwind" fn objc_getProperty(object: Id, selector: Selector, offset: isize, atomic: Bool) -> Id {
    unsafe extern "C-unwind" fn get(object: Id, _: Selector, offset: isize, atomic: Bool, returns_to: usize) -> Id {
        // SAFETY: the caller's promise.
        unsafe { accessor::get(object?, offset, atomic.get(), returns_to) }
    }
    pass_return_address!(4, get)
}

#[unsafe(no_mangle)]
pub unsafe extern "C-unwind" fn objc_setProperty(
    object: Id,
    _: Selector,
    offset: isize,
    value: Id,
    atomic: Bool,
    copy: Bool,
) {
    let semantics = match copy {
        Bool(0) => Semantics::Retain,
        Bool(2) => Semantics::MutableCopy,
        _ => Semantics::Copy,
    };
    if let Some(object) = object {
        // SAFETY: the caller's promise.
        unsafe { accessor::set(object, offset, value, atomic.get(), semantics) };
    }
}

macro_rules! setters {
    ($($name:ident: $is_atomic:literal, $semantics:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C-unwind" fn $name(object: Id, _: Selector, value: Id, offset: isize) {
            if let Some(object) = object {
                // SAFETY: the caller's promise.
                unsafe { accessor::set(object, offset, value, $is_atomic, Semantics::$semantics) };
            }
        }
    )*};
}

setters! {
    objc_setProperty_atomic: true, Retain;
    objc_setProperty_atomic_copy: true, Copy;
    objc_setProperty_nonatomic: false, Retain;
    objc_setProperty_nonatomic_copy: false, Copy;
}

type Copier = unsafe extern "C-unwind" fn(to: *mut c_void, from: *const c_void);

// Each of these holds the locks of a copy's ivar, which is its source, its target or either.
fn reading(_to: *mut c_void, from: *const c_void) -> impl Sized {
    PROPERTY_LOCKS.lock(from.addr())
}

fn writing(to: *mut c_void, _from: *const c_void) -> impl Sized {
    PROPERTY_LOCKS.lock(to.addr())
}

fn either(to: *mut c_void, from: *const c_void) -> impl Sized {
    PROPERTY_LOCKS.lock_both(to.addr(), from.addr())
}

macro_rules! struct_copies {
    ($($name:ident: $locks:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(to: *mut c_void, from: *const c_void, size: isize, atomic: Bool, _strong: Bool) {
            let _held = atomic.get().then(|| $locks(to, from));
            // SAFETY: the caller's promise.
            unsafe { to.cast::<u8>().copy_from(from.cast(), size as usize) };
        }
    )*};
}

struct_copies! {
    objc_getPropertyStruct: reading;
    objc_setPropertyStruct: writing;
    objc_copyStruct: either;
    objc_copyPropertyStruct: either;
}

macro_rules! cxx_copies {
    ($($name:ident: $locks:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C-unwind" fn $name(to: *mut c_void, from: *const c_void, copy: Copier) {
            let _held = $locks(to, from);
            // SAFETY: the caller's promise.
            unsafe { copy(to, from) };
        }
    )*};
}

cxx_copies! {
    objc_getCppObjectAtomic: reading;
    objc_setCppObjectAtomic: writing;
    objc_copyCppObjectAtomic: either;
}
