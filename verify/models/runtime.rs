//! The runtime's C interface, as the models use it.

extern crate objc_rlib;

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// An object, class, selector, method or implementation. Zero is nil.
pub type Handle = usize;
/// A variable that holds an object.
pub type Variable = AtomicUsize;

unsafe extern "C-unwind" {
    safe fn objc_allocateClassPair(superclass: Handle, name: *const c_char, extra_bytes: usize) -> Handle;
    safe fn objc_registerClassPair(class: Handle);
    safe fn sel_registerName(name: *const c_char) -> Handle;
    safe fn class_addMethod(class: Handle, selector: Handle, imp: Handle, types: *const c_char) -> bool;
    pub safe fn class_createInstance(class: Handle, extra_bytes: usize) -> Handle;
    pub safe fn class_getInstanceMethod(class: Handle, selector: Handle) -> Handle;
    pub safe fn object_getClass(object: Handle) -> Handle;
    pub safe fn method_setImplementation(method: Handle, imp: Handle) -> Handle;
    pub safe fn method_exchangeImplementations(first: Handle, second: Handle);
    /// Probes a cache with the same loads as the assembly messengers, and has the same slow path.
    pub safe fn objc_msg_lookup(receiver: Handle, selector: Handle) -> Handle;
    pub safe fn objc_alloc(class: Handle) -> Handle;
    pub safe fn objc_retain(object: Handle) -> Handle;
    pub safe fn objc_release(object: Handle);
    pub safe fn objc_retain_fast_np(object: Handle) -> Handle;
    pub safe fn objc_release_fast_np(object: Handle);
    pub safe fn object_dispose(object: Handle) -> Handle;
    pub safe fn object_getRetainCount_np(object: Handle) -> usize;
    pub safe fn objc_moveWeak(to: &Variable, from: &Variable);
    pub safe fn objc_storeWeak(variable: &Variable, object: Handle) -> Handle;
    pub safe fn objc_loadWeakRetained(variable: &Variable) -> Handle;
}

pub fn selector(name: &CStr) -> Handle {
    sel_registerName(name.as_ptr())
}

pub fn new_class(superclass: Handle) -> Handle {
    static CLASSES: AtomicUsize = AtomicUsize::new(0);
    let name = CString::new(format!("Class{}", CLASSES.fetch_add(1, Relaxed))).expect("no zero byte");
    let class = objc_allocateClassPair(superclass, name.as_ptr(), 0);
    objc_registerClassPair(class);
    class
}

/// Returns the selector.
pub fn add_method(class: Handle, name: &CStr, imp: Handle) -> Handle {
    assert!(class_addMethod(class, selector(name), imp, std::ptr::null()));
    selector(name)
}

thread_local!(static ACTIONS: RefCell<HashMap<Handle, Rc<dyn Fn()>>> = RefCell::default());

/// Has `action` run when `receiver` gets a method that [`add_action_method`] added.
pub fn set_action(receiver: Handle, action: impl Fn() + 'static) {
    ACTIONS.with_borrow_mut(|actions| actions.insert(receiver, Rc::new(action)));
}

pub fn add_action_method(class: Handle, name: &CStr) {
    extern "C-unwind" fn run_action(receiver: Handle) {
        ACTIONS.with_borrow(|actions| actions.get(&receiver).cloned()).into_iter().for_each(|action| action());
    }
    add_method(class, name, run_action as *const () as Handle);
}
