//! Lookups that give the code for a message. The messengers themselves are assembly, in `dispatch`.

use super::c_types::Selector;
use crate::dispatch::messenger::Super;
use crate::dispatch::result::{declared_result, likely_result, result_in_memory};
use crate::dispatch::{cache, cpu, forward, initialize};
use crate::model::encoding::ReturnKind;
use crate::model::hooks::{FORWARD_HANDLER, FORWARD_HANDLER_STRET};
use crate::model::{Id, Imp, Object, Sel};

type ResultOf = fn(Sel) -> ReturnKind;

#[inline(always)]
fn lookup(receiver: Id, selector: Sel, result: ResultOf, result_for_nil: impl Fn(Sel) -> ReturnKind) -> Imp {
    #[cold]
    #[inline(never)]
    fn slowly(receiver: Object, selector: Sel, result: ResultOf) -> Imp {
        let class = receiver.class();
        cache::sendable(class, selector).unwrap_or_else(|| forward::imp_for_receiver(receiver, class, selector, result))
    }

    let Some(receiver) = receiver else { return for_nil(selector, result_for_nil) };
    let cached = receiver.quick_class().and_then(|class| cache::sendable(class, selector));
    cached.unwrap_or_else(|| slowly(receiver, selector, result))
}

#[cold]
#[inline(never)]
fn for_nil(selector: Sel, result: impl Fn(Sel) -> ReturnKind) -> Imp {
    cpu::zero_imp(result(selector))
}

#[cold]
#[inline(never)]
fn for_no_class(selector: Sel, result: ResultOf) -> Imp {
    cpu::forwarder(result(selector))
}

#[inline(always)]
pub fn lookup_super(
    target: &Super,
    selector: Sel,
    result: ResultOf,
    result_for_nil: impl Fn(Sel) -> ReturnKind,
) -> Imp {
    match *target {
        Super { receiver: None, .. } => for_nil(selector, result_for_nil),
        Super { class: None, .. } => for_no_class(selector, result),
        Super { receiver: Some(receiver), class: Some(class) } => cache::sendable(class, selector)
            .unwrap_or_else(|| forward::imp_for_receiver(receiver, class, selector, result)),
    }
}

/// For a caller that reads its receiver again afterwards.
pub fn lookup_and_redirect(receiver: &mut Id, selector: Sel) -> Imp {
    let Some(object) = *receiver else { return for_nil(selector, declared_result) };
    let class = object.class();
    cache::sendable(class, selector).unwrap_or_else(|| {
        let (target, imp) = forward::route(object, class, selector).finish(|| likely_result(selector));
        *receiver = Some(target);
        imp
    })
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup(receiver: Id, selector: Sel) -> Imp {
    lookup(receiver, selector, likely_result, declared_result)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_stret(receiver: Id, selector: Sel) -> Imp {
    lookup(receiver, selector, result_in_memory, result_in_memory)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_super(target: &Super, selector: Sel) -> Imp {
    lookup_super(target, selector, likely_result, declared_result)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_msg_lookup_super_stret(target: &Super, selector: Sel) -> Imp {
    lookup_super(target, selector, result_in_memory, result_in_memory)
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
