//! Makes blocks objects: `NSBlock`, under `NSObject`, adopts `NSCopying`.
//!
//! The runtime gives it `-copy`. Counting is inherited, and leaves a stack block where it is.

use crate::object;
use crate::runtime::{self, Class, Id, Imp, Sel, Zone};
use crate::selectors::Message;

/// # Safety
/// The runtime has loaded the library.
pub unsafe fn adopt_classes() {
    // SAFETY: the class is loaded, and has no ivar but the `isa` that blocks have too.
    if unsafe { runtime::objc_adopt_block_classes_np(Class::defined_at(&raw mut object::CLASS)) } == 0 {
        return;
    }
    let message = Message::CopyWithZone;
    // SAFETY: the names are C strings, of a class and a protocol that now exist, and the function
    // has the selector's types.
    unsafe {
        let class = runtime::objc_getClass(c"NSBlock".as_ptr());
        runtime::class_addMethod(class, message.sel(), copy_with_zone as Imp, message.types());
        runtime::class_addProtocol(class, runtime::objc_getProtocol(c"NSCopying".as_ptr()));
    }
}

unsafe extern "C-unwind" fn copy_with_zone(this: Id, _: Sel, _: Zone) -> Id {
    // SAFETY: an instance of NSBlock is a block.
    unsafe { runtime::_Block_copy(this) }
}
