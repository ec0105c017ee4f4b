//! Functions that a program or a Foundation installs. All of them may re-enter and throw.

use super::{ClassRef, Id, Imp, Object, Runtime, Sel};
use crate::sys::Text;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{MaybeUninit, transmute_copy};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire};

/// A variable that holds a function pointer of type `F`, or null. C code may assign to it.
#[repr(transparent)]
pub struct Hook<F>(AtomicPtr<c_void>, PhantomData<F>);

impl<F: Copy> Hook<F> {
    pub const fn unset() -> Self {
        assert!(size_of::<Option<F>>() == size_of::<*mut c_void>());
        Self(AtomicPtr::new(std::ptr::null_mut()), PhantomData)
    }

    #[inline]
    pub fn get(&self) -> Option<F> {
        // SAFETY: the word is an `Option<F>`. ORDERING: Acquire pairs with `replace`.
        unsafe { transmute_copy(&self.0.load(Acquire)) }
    }

    pub fn replace(&self, function: Option<F>) -> Option<F> {
        // SAFETY: the word is an `Option<F>`. ORDERING: the release half pairs with `get`.
        unsafe { transmute_copy(&self.0.swap(transmute_copy(&function), AcqRel)) }
    }

    /// Installs `function` in front of the current one, or of `last` if there is none. That one is
    /// stored in `previous` first, since another thread may call `function` at once.
    pub fn chain(&self, function: Option<F>, last: F, previous: Option<&mut MaybeUninit<F>>) {
        let _one_at_a_time = Runtime::lock();
        if let Some(previous) = previous {
            previous.write(self.get().unwrap_or(last));
        }
        self.replace(function);
    }
}

/// `struct objc_slot`. Compiled code reads only `method`.
#[derive(Default)]
#[repr(C)]
pub struct Slot {
    pub owner: Option<ClassRef>,
    pub cached_for: Option<ClassRef>,
    pub types: Option<Text<'static>>,
    pub version: i32,
    pub method: Option<Imp>,
    pub selector: Option<Sel>,
}

pub type ClassByName = extern "C-unwind" fn(Text<'_>) -> Option<ClassRef>;

/// Names another receiver for a message, or adds the method and names the same one.
#[unsafe(export_name = "objc_proxy_lookup")]
pub static PROXY_LOOKUP: Hook<extern "C-unwind" fn(Object, Sel) -> Id> = Hook::unset();

#[unsafe(export_name = "__objc_msg_forward")]
pub static FORWARD_BY_SELECTOR: Hook<extern "C-unwind" fn(Sel) -> Option<Imp>> = Hook::unset();

#[unsafe(export_name = "__objc_msg_forward2")]
pub static FORWARD: Hook<extern "C-unwind" fn(Id, Sel) -> Option<Imp>> = Hook::unset();

#[unsafe(export_name = "__objc_msg_forward3")]
pub static FORWARD_BY_SLOT: Hook<extern "C-unwind" fn(Id, Sel) -> Option<&'static Slot>> = Hook::unset();

/// Set by `objc_setForwardHandler`: for results in registers, and for those in memory.
pub static FORWARD_HANDLER: Hook<Imp> = Hook::unset();
pub static FORWARD_HANDLER_STRET: Hook<Imp> = Hook::unset();

/// The runtime's own: it gives the code that stands in for a `-dealloc` that is watched.
pub static DEALLOC_WATCHER: Hook<fn(Imp) -> Option<Imp>> = Hook::unset();

/// Asked when `objc_getClass` finds nothing.
#[unsafe(export_name = "_objc_lookup_class")]
pub static LOOKUP_CLASS: Hook<ClassByName> = Hook::unset();

#[unsafe(export_name = "_objc_load_callback")]
pub static LOAD_CALLBACK: Hook<extern "C-unwind" fn(ClassRef, *mut c_void)> = Hook::unset();

/// Says whether an object that counts for itself may still be loaded from a weak reference.
#[unsafe(export_name = "_objc_weak_load")]
pub static WEAK_LOAD: Hook<extern "C-unwind" fn(Object) -> Id> = Hook::unset();

// Dispatch goes by name, so there is no mismatch to report and these two are never called.
#[unsafe(export_name = "_objc_selector_type_mismatch")]
static TYPE_MISMATCH: Hook<extern "C-unwind" fn(ClassRef, Sel, *mut Slot) -> *mut Slot> = Hook::unset();

#[unsafe(export_name = "_objc_selector_type_mismatch2")]
static TYPE_MISMATCH_2: Hook<extern "C-unwind" fn(ClassRef, Sel, *mut c_void) -> Option<Imp>> = Hook::unset();
