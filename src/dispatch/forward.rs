//! What happens to a message that its receiver's class does not list.
//!
//! In order: Foundation's `objc_proxy_lookup` if set, and otherwise the class's resolver; the
//! forwarding hooks if set; in GCC's dialect, `-forward::` and `-doesNotRecognize:`;
//! `-forwardingTargetForSelector:`; `-doesNotRecognizeSelector:`. Failing all of them the message is
//! dropped. Everything here runs user code, and no answer is cached.
//!
//! Nothing here reads a type encoding, which shows neither packing, nor which vector registers the
//! caller uses, nor whether a C++ class is trivial. How a result returns is known from the
//! messenger that was called. A lookup does not know it, and gives code that suits any result.

use super::reentry::{self, Question};
use super::{cpu, lookup, responds, send_with};
use crate::arch::gcc_frame;
use crate::compat::dialect::{Behaviour, Dialect};
use crate::dispatch::ReturnKind;
use crate::model::events::{self, Event};
use crate::model::hooks::{
    FORWARD, FORWARD_BY_SELECTOR, FORWARD_BY_SLOT, FORWARD_HANDLER, FORWARD_HANDLER_STRET, PROXY_LOOKUP,
};
use crate::model::{ClassRef, Flags, Id, Imp, Object, Runtime, Sel, known, registry};
use crate::sys::{fatal, warning};
use std::ffi::c_void;

/// A message handed on this many times is going round in a circle.
const MOST_REDIRECTS: usize = 10_000;

pub enum Route {
    Call(Object, Imp),
    /// To the handler from `objc_setForwardHandler`, whose form depends on the result type.
    Handler(Object),
    /// To GCC's `-forward::`, likewise.
    Frame(Object),
    Dropped(Object),
}

impl Route {
    /// For a send whose kind of result is known.
    pub fn finish(self, result: ReturnKind) -> (Object, Imp) {
        match self {
            Self::Call(receiver, imp) => (receiver, imp),
            Self::Handler(receiver) => {
                let handler =
                    if cpu::moves_arguments(result) { FORWARD_HANDLER_STRET.get() } else { FORWARD_HANDLER.get() };
                (receiver, handler.unwrap_or_else(|| cpu::zero_imp(result)))
            }
            Self::Frame(receiver) => (receiver, gcc_frame::forwarder(result)),
            Self::Dropped(receiver) => (receiver, cpu::zero_imp(result)),
        }
    }

    /// For a lookup, whose caller may expect any kind of result.
    pub fn finish_lookup(self) -> (Object, Imp) {
        match self {
            Self::Call(receiver, imp) => (receiver, imp),
            Self::Handler(receiver) | Self::Frame(receiver) => (receiver, cpu::any_forwarder()),
            Self::Dropped(receiver) => (receiver, cpu::any_zero_imp()),
        }
    }
}

/// For a send that missed the cache and can still change its receiver. The search starts at `class`.
#[cold]
#[inline(never)]
pub fn route(receiver: Object, class: ClassRef, selector: Sel) -> Route {
    follow(find(receiver, class, selector), receiver, selector)
}

/// For `_objc_msgForward`, which skips the receiver's own methods.
pub fn route_unlisted(receiver: Object, selector: Sel) -> Route {
    let proxy = PROXY_LOOKUP.get().and_then(|hook| hook(receiver, selector));
    follow(Err(proxy.filter(|&proxy| proxy != receiver)), receiver, selector)
}

/// An implementation, or else any other receiver that Foundation names.
type Found = Result<Imp, Id>;

fn find(receiver: Object, class: ClassRef, selector: Sel) -> Found {
    selector.adopt_if_from_debugger();
    events::raise(Event::Send { receiver, class, selector });
    if let Some(imp) = lookup::for_send(receiver, class, selector) {
        return Ok(imp);
    }
    if !Sel::is_own(selector.key()) {
        fatal!("a message to {class} comes from an image that was never registered: {}", registry::HOW_TO_REGISTER);
    }
    match PROXY_LOOKUP.get() {
        Some(hook) => match hook(receiver, selector) {
            Some(same) if same == receiver => {}
            other => return Err(other),
        },
        None => resolve(class, selector, Dialect::Gnustep),
    }
    lookup::for_send(receiver, class, selector).ok_or(None)
}

fn follow(mut found: Found, mut receiver: Object, selector: Sel) -> Route {
    for _ in 0..MOST_REDIRECTS {
        receiver = match found {
            Ok(imp) => return Route::Call(receiver, imp),
            Err(Some(proxy)) => proxy,
            Err(None) => {
                if let Some(imp) = ask_hooks(Some(receiver), selector) {
                    return Route::Call(receiver, imp);
                }
                if FORWARD_HANDLER.get().is_some() || FORWARD_HANDLER_STRET.get().is_some() {
                    return Route::Handler(receiver);
                }
                if let Some(route) = ask_gcc_methods(receiver, selector) {
                    return route;
                }
                match forwarding_target(receiver, selector) {
                    Some(target) => target,
                    None => return give_up(receiver, selector),
                }
            }
        };
        found = find(receiver, receiver.class(), selector);
    }
    fatal!("{}[{} {selector}] is being forwarded in a circle", receiver.class().sign(), receiver.class())
}

/// For a lookup that missed the cache and whose caller will keep its receiver.
#[cold]
#[inline(never)]
pub fn imp_for_receiver(receiver: Object, class: ClassRef, selector: Sel) -> Imp {
    let found = match find(receiver, class, selector) {
        Ok(imp) => Some(imp),
        // Only the forwarder can put the proxy in the receiver's place.
        Err(Some(_)) => None,
        Err(None) => ask_hooks(Some(receiver), selector),
    };
    found.unwrap_or_else(cpu::any_forwarder)
}

/// For `class_getMethodImplementation`, which has no receiver.
#[cold]
#[inline(never)]
pub fn imp_for_class(class: ClassRef, selector: Sel, forwarder: Imp, caller: Dialect) -> Imp {
    let resolved = || {
        resolve(class, selector, caller);
        lookup::ready(class, selector)
    };
    let found = lookup::ready(class, selector).or_else(resolved).or_else(|| ask_hooks(None, selector));
    found.unwrap_or(forwarder)
}

/// Gives the class's resolver its chance to add a method, unless Foundation's hook does that, or
/// it is the resolver that is asking.
pub fn resolve(class: ClassRef, selector: Sel, caller: Dialect) {
    let target = class.record().instance_class.visible();
    let resolver = if class.is(Flags::META) { known::RESOLVE_CLASS_METHOD } else { known::RESOLVE_INSTANCE_METHOD };
    let is_left_to_hook = PROXY_LOOKUP.get().is_some() && !caller.has(Behaviour::QueriesAlwaysResolve);
    if is_left_to_hook || !responds(target.metaclass(), resolver) {
        return;
    }
    let argument = if class.dialect().has(Behaviour::ResolverGetsSentSelector) { selector } else { selector.untyped() };
    reentry::unless_asking(Question::Method(class, selector), || {
        // SAFETY: a resolver takes a selector. Its answer adds nothing to a second search.
        unsafe { send_with::<Sel, ()>(target.as_object(), resolver, argument) };
        Some(())
    });
}

fn ask_hooks(receiver: Id, selector: Sel) -> Option<Imp> {
    let by_slot = || FORWARD_BY_SLOT.get().filter(|_| receiver.is_some())?(receiver, selector)?.method;
    let by_selector = || FORWARD_BY_SELECTOR.get()?(selector);
    FORWARD.get().and_then(|hook| hook(receiver, selector)).or_else(by_slot).or_else(by_selector)
}

fn ask_gcc_methods(receiver: Object, selector: Sel) -> Option<Route> {
    let class = Some(receiver.class()).filter(|class| class.dialect().has(Behaviour::OldForwardingMethods))?;
    if responds(class, known::GCC_FORWARD) {
        return Some(Route::Frame(receiver));
    }
    responds(class, known::GCC_DOES_NOT_RECOGNIZE).then(|| {
        events::raise(Event::Unanswered { receiver, selector });
        // SAFETY: the method takes a selector.
        unsafe { send_with::<Sel, ()>(receiver, known::GCC_DOES_NOT_RECOGNIZE, selector) };
        Route::Dropped(receiver)
    })
}

/// Sends `-forward::`. The result may point into that method's dead frame, so nothing is called after it.
///
/// # Safety
/// `frame` holds the message's arguments, as [`gcc_frame`] saves them.
pub unsafe extern "C-unwind" fn send_frame(receiver: Object, selector: Sel, frame: *mut c_void) -> *mut c_void {
    type Forward = extern "C-unwind" fn(Object, Sel, Sel, *mut c_void) -> *mut c_void;
    let (receiver, imp) = super::route(receiver, known::GCC_FORWARD);
    // SAFETY: that is the method's type.
    unsafe { imp.cast::<Forward>()(receiver, known::GCC_FORWARD, selector, frame) }
}

fn forwarding_target(receiver: Object, selector: Sel) -> Id {
    if selector == known::FORWARDING_TARGET || !responds(receiver.class(), known::FORWARDING_TARGET) {
        return None;
    }
    // SAFETY: the method takes a selector and returns an object.
    unsafe { send_with::<Sel, Id>(receiver, known::FORWARDING_TARGET, selector.untyped()) }
        .filter(|&target| target != receiver)
}

fn give_up(receiver: Object, selector: Sel) -> Route {
    events::raise(Event::Unanswered { receiver, selector });
    let class = receiver.class();
    if selector != known::DOES_NOT_RECOGNIZE && responds(class, known::DOES_NOT_RECOGNIZE) {
        // SAFETY: the method takes a selector.
        unsafe { send_with::<Sel, ()>(receiver, known::DOES_NOT_RECOGNIZE, selector.untyped()) };
        return Route::Dropped(receiver);
    }
    let class = class.visible();
    let is_first = class.state_mut(&mut Runtime::lock()).rare_mut().unanswered.insert(selector.key(), ()).is_none();
    if is_first {
        warning!(
            "{}[{class} {selector}]: unrecognized selector; the message is dropped and returns zero",
            class.sign()
        );
    }
    Route::Dropped(receiver)
}
