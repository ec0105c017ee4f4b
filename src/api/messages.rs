//! Lookups that give the code for a message. The messengers themselves are assembly, in `dispatch`.

use super::c_types::Selector;
use crate::dispatch::ReturnKind;
use crate::dispatch::messenger::Super;
use crate::dispatch::{cache, cpu, forward, initialize};
use crate::model::hooks::{FORWARD_HANDLER, FORWARD_HANDLER_STRET};
use crate::model::{Id, Imp, Object, Sel};

#[inline(always)]
fn lookup(receiver: Id, selector: Sel) -> Imp {
    #[cold]
    #[inline(never)]
    fn slowly(receiver: Object, selector: Sel) -> Imp {
        let class = receiver.class();
        cache::sendable(class, selector).unwrap_or_else(|| forward::imp_for_receiver(receiver, class, selector))
    }

    let Some(receiver) = receiver else { return for_nil() };
    let cached = receiver.quick_class().and_then(|class| cache::sendable(class, selector));
    cached.unwrap_or_else(|| slowly(receiver, selector))
}

#[cold]
#[inline(never)]
fn for_nil() -> Imp {
    cpu::any_zero_imp()
}

#[cold]
#[inline(never)]
fn for_no_class() -> Imp {
    cpu::any_forwarder()
}

/// libobjc2's own lookups give nil a `long double` zero, and their callers may take it off the x87
/// stack. The older ones must not: gcc writes `D` for `__float128` too, which nobody would take off.
#[cold]
fn for_nil_in_gnustep_abi(selector: Sel) -> Imp {
    let is_long_double = selector.types().is_some_and(|types| types.first_byte() == b'D');
    if is_long_double { cpu::zero_imp(ReturnKind::X87) } else { cpu::any_zero_imp() }
}

#[inline(always)]
pub fn lookup_super(target: &Super, selector: Sel) -> Imp {
    match *target {
        Super { receiver: None, .. } => for_nil(),
        Super { class: None, .. } => for_no_class(),
        Super { receiver: Some(receiver), class: Some(class) } => {
            cache::sendable(class, selector).unwrap_or_else(|| forward::imp_for_receiver(receiver, class, selector))
        }
    }
}

/// For a caller that reads its receiver again afterwards.
pub fn lookup_and_redirect(receiver: &mut Id, selector: Sel) -> Imp {
    let Some(object) = *receiver else { return for_nil_in_gnustep_abi(selector) };
    let class = object.class();
    cache::sendable(class, selector).unwrap_or_else(|| {
        let (target, imp) = forward::route(object, class, selector).finish_lookup();
        *receiver = Some(target);
        imp
    })
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup(receiver: Id, selector: Sel) -> Imp {
    lookup(receiver, selector)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_stret(receiver: Id, selector: Sel) -> Imp {
    lookup(receiver, selector)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_super(target: &Super, selector: Sel) -> Imp {
    lookup_super(target, selector)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_super_stret(target: &Super, selector: Sel) -> Imp {
    lookup_super(target, selector)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup2(receiver: Option<&mut Id>, selector: Selector) -> Option<Imp> {
    Some(lookup_and_redirect(receiver?, selector?))
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_send_initialize(object: Id) {
    if let Some(object) = object {
        initialize::ensure(object.class());
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_setForwardHandler(handler: Option<Imp>, struct_handler: Option<Imp>) {
    FORWARD_HANDLER.replace(handler);
    FORWARD_HANDLER_STRET.replace(struct_handler);
}
