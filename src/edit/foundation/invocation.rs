//! `NSInvocation` retains an argument and keeps the pointer that it had. For a block on the stack,
//! the copy that the retain made is the one to keep, so this sets that as the argument.

use super::replace_own_method;
use crate::dispatch::{lookup, send, send_with};
use crate::memory::stack_block;
use crate::model::hooks::Hook;
use crate::model::object::in_memory;
use crate::model::{Id, Imp, Object, Sel, registry};
use crate::sys::Text;
use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::LazyLock;

type Accessor = extern "C-unwind" fn(Object, Sel, *mut c_void, isize);

static RETAIN_ARGUMENTS: Hook<extern "C-unwind" fn(Object, Sel, u8)> = Hook::unset();
static SET_ARGUMENT: Hook<Accessor> = Hook::unset();

struct Selectors {
    are_retained: Sel,
    signature: Sel,
    count: Sel,
    type_at: Sel,
    get: Sel,
    set: Sel,
}

static SELECTORS: LazyLock<Selectors> = LazyLock::new(|| Selectors {
    are_retained: Sel::register(c"argumentsRetained"),
    signature: Sel::register(c"methodSignature"),
    count: Sel::register(c"numberOfArguments"),
    type_at: Sel::register(c"getArgumentTypeAtIndex:"),
    get: Sel::register(c"getArgument:atIndex:"),
    set: Sel::register(c"setArgument:atIndex:"),
});

/// The receiver and the selector come before it.
const FIRST_ARGUMENT: isize = 2;

pub fn mend() -> Option<()> {
    let class = registry::class_named(c"NSInvocation")?;
    // SAFETY: that is the method's type.
    let keep_original = |imp: Imp| _ = SET_ARGUMENT.replace(Some(unsafe { imp.cast() }));
    replace_own_method(class, SELECTORS.set, Imp::of(set_argument as _), keep_original)?;
    // SAFETY: as above.
    let keep_original = |imp: Imp| _ = RETAIN_ARGUMENTS.replace(Some(unsafe { imp.cast() }));
    let selector = Sel::register(c"retainArgumentsIncludingTarget:");
    replace_own_method(class, selector, Imp::of(retain_arguments as _), keep_original)
}

/// `-retainArguments` and `NSUndoManager` both come here.
extern "C-unwind" fn retain_arguments(invocation: Object, selector: Sel, includes_target: u8) {
    RETAIN_ARGUMENTS.get().into_iter().for_each(|original| original(invocation, selector, includes_target));
    // SAFETY: these are the methods' types, and the invocation now owns its arguments.
    unsafe {
        let count = send::<Id>(invocation, SELECTORS.signature).map_or(0, |it| send::<isize>(it, SELECTORS.count));
        (FIRST_ARGUMENT..count).for_each(|index| _ = keep_copy(invocation, index));
    }
}

extern "C-unwind" fn set_argument(invocation: Object, selector: Sel, value: *mut c_void, index: isize) {
    SET_ARGUMENT.get().into_iter().for_each(|original| original(invocation, selector, value, index));
    // SAFETY: the method returns a BOOL, and the original has thrown if the index is too high.
    unsafe {
        if index >= FIRST_ARGUMENT && send::<u8>(invocation, SELECTORS.are_retained) != 0 {
            keep_copy(invocation, index);
        }
    }
}

/// # Safety
/// The invocation has an argument at `index`, and owns it if it is an object.
unsafe fn keep_copy(invocation: Object, index: isize) -> Option<()> {
    let mut argument: Id = None;
    // SAFETY: the caller's promise, and these are the methods' types. An object fits the variable.
    unsafe {
        let types: *const c_char = send_with(send::<Id>(invocation, SELECTORS.signature)?, SELECTORS.type_at, index);
        Text::from_ptr(types)?.bytes().iter().find(|byte| !b"rnNoORV".contains(byte)).filter(|&&byte| byte == b'@')?;
        let get = lookup::listed(invocation.class(), SELECTORS.get)?.cast::<Accessor>();
        get(invocation, SELECTORS.get, ptr::from_mut(&mut argument).cast(), index);
    }
    let mut copy = in_memory(argument).and_then(|argument| stack_block::owned_copy(argument, argument.class()))?;
    // This retains the copy and releases the block, which stands for it.
    SET_ARGUMENT.get().map(|original| original(invocation, SELECTORS.set, ptr::from_mut(&mut copy).cast(), index))
}
