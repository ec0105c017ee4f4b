//! `objc_registerTracingHook`: a function that sees each send of a selector, and perhaps its result.
//!
//! The hook is asked when the method is looked up. If it wants the result too, the sender gets a
//! trampoline, which calls the method with a copy of the arguments on the stack. So the trampoline is
//! an ordinary frame, and exceptions pass through it.

use super::{peek, stack};
use crate::arch::tracing as cpu;
use crate::dispatch::{self, lookup};
use crate::model::encoding;
use crate::model::{ClassRef, Imp, Object, Sel};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Text, thread};
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub type Hook = extern "C-unwind" fn(Object, Sel, Imp, returning: c_int, result: *mut c_void) -> Option<Imp>;

/// What a hook answers to be called again with the result.
const WANTS_RESULT: usize = 1;
/// Copied beyond the declared arguments, for a variadic method.
const UNDECLARED_BYTES: usize = 1024;
/// A lookup need not be followed by a call, so the oldest are forgotten.
const MOST_AWAITED: usize = 256;

/// Lives in the trampoline's frame.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Call {
    pub method: Imp,
    receiver: Object,
    selector: Sel,
    /// None if the result is not wanted.
    hook: Option<Hook>,
}

/// A lookup that gave the trampoline.
struct Awaited {
    thread: usize,
    call: Call,
    stack_bytes: usize,
}

pub struct Tracing {
    /// Sorted by selector key.
    hooks: Vec<(usize, Hook)>,
    awaited: Vec<Awaited>,
}

pub static TRACING: Mutex<Tracing> = Mutex::new(Rank::Leaf, Tracing { hooks: Vec::new(), awaited: Vec::new() });

// ORDERING: refilling the caches under the runtime lock publishes it.
static HAS_HOOKS: AtomicBool = AtomicBool::new(false);

/// The caller refills the caches.
pub fn set_hook(selector: Sel, hook: Option<Hook>) {
    cpu::start();
    let hooks = &mut TRACING.lock().hooks;
    hooks.retain(|&(key, _)| key != selector.key());
    if let Some(hook) = hook {
        hooks.insert(hooks.partition_point(|&(key, _)| key < selector.key()), (selector.key(), hook));
    }
    HAS_HOOKS.store(!hooks.is_empty(), Relaxed);
}

pub fn hook_for(selector: Sel) -> Option<Hook> {
    let hooks = &HAS_HOOKS.load(Relaxed).then(|| TRACING.lock())?.hooks;
    hooks.binary_search_by_key(&selector.key(), |&(key, _)| key).ok().map(|index| hooks[index].1)
}

/// Runs the hook.
fn ask(receiver: Object, selector: Sel, method: Imp) -> Call {
    let plain = Call { method, receiver, selector, hook: None };
    let Some(hook) = hook_for(selector) else { return plain };
    match hook(receiver, selector, method, 0, null_mut()) {
        Some(answer) if answer.as_ptr().addr() == WANTS_RESULT => Call { hook: Some(hook), ..plain },
        answer => Call { method: answer.unwrap_or(method), ..plain },
    }
}

fn types_of(class: ClassRef, selector: Sel) -> &'static [u8] {
    selector.types().or_else(|| lookup::method(class, selector)?.types).map_or(b"", Text::bytes)
}

/// At least as many bytes as the arguments take on the stack.
fn declared_bytes(types: &[u8]) -> usize {
    const LARGEST_VECTOR: usize = 64;
    let room = |part| match encoding::layout_of(part) {
        Ok(layout) => layout.size.next_multiple_of(size_of::<usize>()) + layout.align,
        Err(_) => 2 * LARGEST_VECTOR,
    };
    encoding::signature_parts(types).skip(3).flatten().map(room).sum()
}

/// The code that the sender should call. Runs the hook.
pub fn intercept(receiver: Object, class: ClassRef, selector: Sel, method: Imp) -> Imp {
    let call = ask(receiver, selector, method);
    if call.hook.is_none() {
        return call.method;
    }
    let types = types_of(class, selector);
    let awaited = &mut TRACING.lock().awaited;
    if awaited.len() == MOST_AWAITED {
        awaited.remove(0);
    }
    awaited.push(Awaited { thread: thread::id(), call, stack_bytes: declared_bytes(types) });
    cpu::trampoline()
}

fn take_awaited(receiver: Object, selector: Sel) -> Option<(Call, usize)> {
    let awaited = &mut TRACING.lock().awaited;
    let is_this = |each: &Awaited| {
        each.thread == thread::id() && each.call.receiver == receiver && each.call.selector == selector
    };
    let Awaited { call, stack_bytes, .. } = awaited.remove(awaited.iter().rposition(is_this)?);
    Some((call, stack_bytes))
}

/// Called by the trampoline. Fills `call`, and returns how many bytes to copy from `arguments`.
///
/// # Safety
/// `call` is writable.
pub unsafe extern "C-unwind" fn enter(receiver: Object, selector: Sel, arguments: usize, call: *mut Call) -> usize {
    // The program has kept the trampoline as the method's implementation, and is calling it again.
    let look_up_again = || {
        let types = types_of(receiver.class(), selector);
        let method = lookup::ready(receiver.class(), selector).unwrap_or_else(dispatch::cpu::any_forwarder);
        (ask(receiver, selector, method), declared_bytes(types))
    };
    let (found, declared) = take_awaited(receiver, selector).unwrap_or_else(look_up_again);
    // SAFETY: the trampoline passes room in its frame.
    unsafe { call.write(found) };
    let (wanted, own_stack) = (declared + UNDECLARED_BYTES, stack::bounds());
    let readable = if own_stack.contains(&arguments) {
        own_stack.end - arguments
    } else {
        peek::readable_bytes(arguments, wanted)
    };
    wanted.min(readable) / size_of::<usize>() * size_of::<usize>()
}

/// Called by the trampoline once the method has returned.
pub extern "C-unwind" fn leave(call: &Call, result: *mut c_void) {
    if let Some(hook) = call.hook {
        hook(call.receiver, call.selector, call.method, 1, result);
    }
}
