//! The calls with which images announce their metadata.

use super::c_types::Class;
use crate::compat::gcc_instances;
use crate::edit::adoption;
use crate::loader::{self, apple, gnustep2, legacy};
use crate::model::ClassRef;
use crate::{diagnostics, exceptions, startup};
use std::ffi::{c_uint, c_void};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __objc_load(image: &'static gnustep2::Image) {
    startup::start();
    gnustep2::load(image);
    adoption::after_loading();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __objc_exec_class(module: &'static legacy::Module) {
    startup::start();
    exceptions::note_legacy_module(std::ptr::from_ref(module).addr(), module.has_gcc_abi());
    if module.has_gcc_abi() {
        gcc_instances::note_gcc_module();
    }
    legacy::load(module);
    diagnostics::foundation::attach();
    adoption::after_loading();
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn __objc_load_apple(image: &'static apple::Image) {
    startup::start();
    apple::load(image);
    adoption::after_loading();
}

/// What a class reference points to, one byte in, when the class is made on first use.
#[repr(C)]
struct ClassStub {
    _isa: usize,
    make_class: extern "C-unwind" fn(*const ClassStub, *mut c_void) -> Class,
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_loadClassref(reference: Option<&AtomicPtr<c_void>>) -> Class {
    let reference = reference?;
    // ORDERING: Acquire pairs with the store below, made by another thread.
    let target = reference.load(Acquire);
    if target.addr() & 1 == 0 {
        // SAFETY: a reference with its low bit clear is null or a class.
        return unsafe { ClassRef::from_ptr(target.cast()) };
    }
    let stub = target.wrapping_byte_sub(1).cast::<ClassStub>();
    // SAFETY: with the bit set it is a stub.
    let class = unsafe { ((*stub).make_class)(stub, std::ptr::null_mut()) }?;
    reference.store(class.as_ptr().cast(), Release);
    Some(class)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setDeveloperMode_np(mode: c_uint) {
    loader::LET_DUPLICATES_TAKE_OVER.store(mode != 0, Relaxed);
}
