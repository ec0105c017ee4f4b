//! The runtime's exported functions, and handles that make most of them safe to call.
//!
//! A handle comes from the runtime, from a message's sender or from an `unsafe` constructor. A
//! function is `safe` here only if every handle suits it and it gives up no reference.

use std::ffi::{CStr, c_char, c_void};
use std::iter;
use std::mem::transmute;
use std::ptr::null_mut;

use crate::metadata::{ClassRecord, Image};
use crate::selectors::{Message, SelectorRecord};

/// nil, or an object that lives at least as long as the method that holds this runs.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Id(*mut c_void);

/// Nil, or a class.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Class(*mut ClassRecord);

/// Null, or a registered selector.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Sel(*mut SelectorRecord);

pub type Bool = u8;
pub type Imp = *const c_void;
pub type Zone = *mut c_void;

unsafe extern "C-unwind" {
    pub fn __objc_load(image: *mut Image);
    pub fn _Block_copy(block: Id) -> Id;
    pub fn _objc_rootAutorelease(object: Id) -> Id;
    pub fn class_addMethod(class: Class, name: Sel, imp: Imp, types: *const c_char) -> Bool;
    pub fn class_addProtocol(class: Class, protocol: Id) -> Bool;
    pub fn class_conformsToProtocol(class: Class, protocol: Id) -> Bool;
    pub fn objc_adopt_block_classes_np(root: Class) -> Bool;
    pub fn objc_autorelease(object: Id) -> Id;
    pub fn objc_autoreleasePoolPop(token: *mut c_void);
    pub fn objc_getClass(name: *const c_char) -> Class;
    pub fn objc_getProtocol(name: *const c_char) -> Id;
    pub fn objc_registerSmallObjectClass_np(class: Class, tag: usize) -> Bool;
    pub fn objc_release_fast_np(object: Id);
    pub fn object_dispose(object: Id) -> Id;
    fn objc_msgSend();

    pub safe fn _objc_rootTryRetain(object: Id) -> Bool;
    pub safe fn class_createInstance(class: Class, extra_bytes: usize) -> Id;
    pub safe fn class_getInstanceMethod(class: Class, name: Sel) -> *const c_void;
    pub safe fn class_getMethodImplementation(class: Class, name: Sel) -> Imp;
    pub safe fn class_getName(class: Class) -> *const c_char;
    pub safe fn class_getSuperclass(class: Class) -> Class;
    pub safe fn class_isMetaClass(class: Class) -> Bool;
    pub safe fn class_respondsToSelector(class: Class, name: Sel) -> Bool;
    pub safe fn objc_alloc_init(class: Class) -> Id;
    pub safe fn objc_autoreleasePoolPush() -> *mut c_void;
    pub safe fn objc_retain_fast_np(object: Id) -> Id;
    pub safe fn object_getClass(object: Id) -> Class;
    pub safe fn object_getRetainCount_np(object: Id) -> usize;
    pub safe fn sel_getName(name: Sel) -> *const c_char;
}

impl Id {
    pub const NIL: Self = Self(null_mut());

    pub fn address(self) -> usize {
        self.0.addr()
    }

    /// Points to nothing if the object is a tagged pointer.
    pub fn as_ptr(self) -> *mut c_void {
        self.0
    }

    /// Sends a message that returns `R` in an integer register, and takes as many of the
    /// arguments as it likes.
    ///
    /// # Safety
    /// The method has those types, `A` is a pointer, and the method's own contract is met.
    pub unsafe fn send_with<A, R>(self, name: Sel, first: A, second: Id) -> R {
        type Messenger<A, R> = unsafe extern "C-unwind" fn(Id, Sel, A, Id) -> R;
        // SAFETY: objc_msgSend passes every argument on to the method, for which the caller vouches.
        unsafe {
            let send = transmute::<unsafe extern "C-unwind" fn(), Messenger<A, R>>(objc_msgSend);
            send(self, name, first, second)
        }
    }

    /// As [`Id::send_with`], for a method that takes nothing, or a zone.
    ///
    /// # Safety
    /// The selector's types say that it returns `R`.
    pub unsafe fn send<R>(self, selector: Message) -> R {
        // SAFETY: the caller vouches for the result, and any zone may be null.
        unsafe { self.send_with(selector.sel(), Self::NIL, Self::NIL) }
    }

    /// `[self class]`, which a subclass may override.
    pub fn class(self) -> Class {
        // SAFETY: -class returns a class.
        unsafe { self.send(Message::Class) }
    }

    pub fn does_not_recognize(self, name: Sel) {
        // SAFETY: the method takes a selector and returns nothing.
        unsafe { self.send_with(Message::DoesNotRecognizeSelector.sel(), name, Self::NIL) }
    }
}

impl Class {
    /// # Safety
    /// `record` is one of the library's own classes, and the runtime has loaded the library.
    pub unsafe fn defined_at(record: *mut ClassRecord) -> Self {
        Self(record)
    }

    pub fn as_object(self) -> Id {
        Id(self.0.cast())
    }

    pub fn name(&self) -> &CStr {
        // SAFETY: every class has a name, Nil too, which lasts as long as the class.
        unsafe { CStr::from_ptr(class_getName(*self)) }
    }

    /// The class and its superclasses.
    pub fn lineage(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |&class| Some(class_getSuperclass(class))).take_while(|class| !class.0.is_null())
    }

    /// Only the second question, which is the slower, gives the class's resolver its chance.
    pub fn lists_or_resolves(self, name: Sel) -> bool {
        class_respondsToSelector(self, name) != 0 || !class_getInstanceMethod(self, name).is_null()
    }

    pub fn inherits_from(self, ancestor: Self) -> bool {
        self.lineage().any(|class| class == ancestor)
    }
}

impl Sel {
    pub const NULL: Self = Self(null_mut());

    /// # Safety
    /// `record` is one of the library's own selectors, which the runtime registers before any use.
    pub const unsafe fn at(record: *mut SelectorRecord) -> Self {
        Self(record)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }
}

/// Reports why a message cannot be carried out, and aborts.
#[cold]
pub fn refuse(receiver: Id, message: Sel, reason: &CStr) -> ! {
    let class = object_getClass(receiver);
    let (sign, kind) = match class_isMetaClass(class) {
        0 => (c"-", c"instance"),
        _ => (c"+", c"class"),
    };
    // SAFETY: each conversion has an argument of its type, and the names are C strings.
    unsafe {
        dprintf(
            libc::STDERR_FILENO,
            c"libobjc: %s[%s %s]: %s sent to %s %p\n".as_ptr(),
            sign.as_ptr(),
            class_getName(class),
            sel_getName(message),
            reason.as_ptr(),
            kind.as_ptr(),
            receiver.0,
        );
        libc::abort()
    }
}

unsafe extern "C" {
    fn dprintf(descriptor: libc::c_int, format: *const c_char, ...) -> libc::c_int;
}
