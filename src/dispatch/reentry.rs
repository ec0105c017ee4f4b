//! Keeps a resolver or a class lookup hook from being asked the question that it is answering.
//!
//! User code may leave by `longjmp`, or switch to another stack, and the runtime hears of neither.
//! So nothing lists the calls in progress. Each is made from a frame of `objc_call_marked`, which
//! holds its question, and the unwinder finds those frames that are really among the callers.
//!
//! One word for each thread saves most of those walks: a question sets a bit while it is asked.
//! The word is only a hint. A bit left set costs one walk, and a bit cleared early by another fiber
//! costs one more call of the hook, which sets it again.
//!
//! A walk ends at a frame without unwind tables. Such a hook is asked again, as on other runtimes.

use crate::model::{ClassRef, Sel};
use crate::sys::{hash_of, thread};
use std::ffi::{CStr, c_int, c_void};

#[derive(Clone, Copy, PartialEq)]
pub enum Question<'a> {
    Method(ClassRef, Sel),
    Class(&'a CStr),
}

impl Question<'_> {
    fn bit(self) -> usize {
        let hash = match self {
            Self::Method(class, selector) => hash_of((class, selector.key())),
            Self::Class(name) => hash_of(name),
        };
        1 << (hash % usize::BITS)
    }
}

struct Call<'a> {
    question: Question<'a>,
    ask: &'a mut dyn FnMut(),
}

/// What a walk is after, and what it has seen among the callers.
struct Walk<'a> {
    question: Question<'a>,
    saw_question: bool,
    saw_its_bit: bool,
}

#[allow(improper_ctypes, reason = "the assembly only passes the pointer on")]
unsafe extern "C-unwind" {
    /// Calls `run(call)`, and meanwhile keeps `call` in the lowest word of its own frame.
    fn objc_call_marked(call: *mut Call<'_>, run: unsafe extern "C-unwind" fn(*mut Call<'_>));
}

unsafe extern "C" {
    /// Where `run` returns to.
    fn objc_call_marked_resumes();
    fn _Unwind_Backtrace(visit: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int, data: *mut c_void) -> c_int;
    fn _Unwind_GetIP(frame: *mut c_void) -> usize;
    fn _Unwind_GetCFA(frame: *mut c_void) -> usize;
}

/// Runs `ask`, unless this call comes from within the asking of the same question. Runs user code.
///
/// It leaves nothing to drop or undo, so `ask` may be abandoned in any way.
pub fn unless_asking<T>(question: Question<'_>, ask: impl Fn() -> Option<T>) -> Option<T> {
    let bit = question.bit();
    let mut walk = Walk { question, saw_question: false, saw_its_bit: false };
    if replace_hint(bit, true) {
        // SAFETY: `visit` gets the data that it expects.
        unsafe { _Unwind_Backtrace(visit, (&raw mut walk).cast()) };
    }
    if walk.saw_question {
        return None;
    }
    let mut answer = None;
    // SAFETY: the `Call` outlasts the routine, and `run` gets it.
    unsafe { objc_call_marked(&mut Call { question, ask: &mut || answer = ask() }, run) };
    replace_hint(bit, walk.saw_its_bit);
    answer
}

/// Not inlined, so that it finds the thread afresh: a fiber may come back on another.
#[inline(never)]
fn replace_hint(bit: usize, is_set: bool) -> bool {
    let hints = &thread::current().resolving;
    hints.replace(if is_set { hints.get() | bit } else { hints.get() & !bit }) & bit != 0
}

/// # Safety
/// `call` is valid. Only its `ask` is borrowed, so walks may read its question meanwhile.
unsafe extern "C-unwind" fn run(call: *mut Call<'_>) {
    // SAFETY: the caller's promise.
    unsafe { ((*call).ask)() }
}

/// Returns non-zero to end the walk.
///
/// # Safety
/// `frame` is from the unwinder, and `walk` is a [`Walk`].
unsafe extern "C" fn visit(frame: *mut c_void, walk: *mut c_void) -> c_int {
    // SAFETY: the caller's promise.
    let (resumes_at, walk) = unsafe { (_Unwind_GetIP(frame), &mut *walk.cast::<Walk<'_>>()) };
    if resumes_at == (objc_call_marked_resumes as *const ()).addr() {
        // SAFETY: this is a live frame of `objc_call_marked`. During a walk, `_Unwind_GetCFA` gives
        // a frame's stack pointer, which is where that routine keeps its `Call`.
        let outer = unsafe { (**std::ptr::with_exposed_provenance::<*const Call<'_>>(_Unwind_GetCFA(frame))).question };
        walk.saw_question |= outer == walk.question;
        walk.saw_its_bit |= outer.bit() == walk.question.bit();
    }
    walk.saw_question.into()
}
