//! Where the assembly messengers of both CPUs go when the cache has no answer.

use super::forward;
use crate::model::{ClassRef, Id, Imp, Object, Sel};

// A messenger's form is one result kind and one way of finding the class.
pub const PLAIN: usize = 0;
pub const STRET: usize = 1;
pub const FPRET: usize = 2;
pub const FP2RET: usize = 3;
pub const RESULT_KIND: usize = 3;

/// The receiver is a [`Super`], and the search starts at its class.
pub const SUPER: usize = 1 << 2;
/// The same, but the search starts above that class.
pub const ABOVE: usize = 2 << 2;
/// The receiver's methods are skipped.
pub const FORWARD: usize = 3 << 2;

/// Where the caller of a messenger expects its result.
#[derive(Clone, Copy)]
pub enum ReturnKind {
    /// In integer or vector registers, or no result at all.
    Registers,
    /// Through a pointer from the caller.
    Memory,
    /// On the x87 stack: `long double` on x86_64.
    X87,
    /// As two values on the x87 stack: `_Complex long double` on x86_64.
    X87Pair,
}

/// `struct objc_super`.
#[repr(C)]
pub struct Super {
    pub receiver: Id,
    pub class: Option<ClassRef>,
}

/// The two saved argument registers that say what was sent. The receiver is not nil.
#[repr(C)]
pub struct Message {
    receiver: Object,
    selector: Sel,
}

/// Returns the code to jump to, and leaves its receiver in `message`. Runs user code.
///
/// # Safety
/// `form` describes the messenger that was called with `message`.
pub unsafe extern "C-unwind" fn miss(message: &mut Message, form: usize) -> Imp {
    let Message { receiver, selector } = *message;
    let route = match form & !RESULT_KIND {
        FORWARD => forward::route_unlisted(receiver, selector),
        start @ (SUPER | ABOVE) => {
            // SAFETY: the caller of a super messenger passes a `Super`.
            let Super { receiver, class } = *unsafe { receiver.as_non_null().cast::<Super>().as_ref() };
            let receiver = receiver.expect("the messenger handles nil");
            match if start == SUPER { class } else { class.and_then(ClassRef::superclass) } {
                Some(class) => forward::route(receiver, class, selector),
                None => forward::route_unlisted(receiver, selector),
            }
        }
        _ => forward::route(receiver, receiver.class(), selector),
    };
    let (receiver, imp) = route.finish(match form & RESULT_KIND {
        // No messenger knows the size, and nothing here needs it.
        STRET => ReturnKind::Memory,
        FPRET => ReturnKind::X87,
        FP2RET => ReturnKind::X87Pair,
        _ => ReturnKind::Registers,
    });
    message.receiver = receiver;
    imp
}
