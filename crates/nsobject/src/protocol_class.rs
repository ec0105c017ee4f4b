//! Puts the runtime's class `Protocol` under `NSObject`, as in Apple's runtime, so that a protocol
//! can go wherever an object can.

use crate::object;
use crate::runtime::{self, Class, Id, Imp, Sel};
use crate::selectors::Message;

/// # Safety
/// The runtime has loaded the library.
pub unsafe fn adopt() {
    // SAFETY: the name is a C string, both root classes have only an `isa`, and the function has
    // the selector's types.
    unsafe {
        let class = runtime::objc_getClass(c"Protocol".as_ptr());
        runtime::class_setSuperclass(class, Class::defined_at(&raw mut object::CLASS));
        runtime::class_addMethod(class, Message::Hash.sel(), hash as Imp, Message::Hash.types());
    }
}

/// Each image may hold its own copy of a protocol, and those are equal.
unsafe extern "C-unwind" fn hash(this: Id, _: Sel) -> usize {
    // SAFETY: the receiver is a protocol, whose name is a C string.
    unsafe { runtime::objc_getProtocol(runtime::protocol_getName(this)) }.address()
}
