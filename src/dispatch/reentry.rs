//! Keeps a resolver or a class lookup hook from being asked the question that it is answering.
//!
//! Each thread lists the calls that it has begun, off the stack. User code may leave by `longjmp`, or
//! switch to another stack, and the runtime hears of neither. So an entry is only a suspicion. Each call
//! is made from a frame of `objc_call_marked`, which holds its question, and the unwinder says whether
//! that frame is really among the callers. The walk goes no further than the suspect, because the
//! unwinder can crash at the base of a fiber's stack.

use crate::model::{ClassRef, Sel};
use crate::sys::{Finally, hash_of, per_thread};
use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};

/// A walk can end early, at a frame without unwind tables or at the base of another stack. The hook
/// is then asked again, but only so many times over, since it may be recursing.
const MOST_UNPROVEN_CALLS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Question<'a> {
    Method(ClassRef, Sel),
    Class(&'a CStr),
}

impl Question<'_> {
    fn hash(self) -> u32 {
        match self {
            Self::Method(class, selector) => hash_of((class, selector.key())),
            Self::Class(name) => hash_of(name),
        }
    }
}

/// Calls that this thread began and has not seen end, from the highest stack address to the lowest.
#[derive(Default)]
struct BegunCalls(RefCell<Vec<Begun>>);

struct Begun {
    hash: u32,
    /// The address of its [`Call`], which is never read from here.
    place: usize,
}

struct Call<'a> {
    question: Question<'a>,
    ask: &'a mut dyn FnMut(),
}

struct Walk<'a> {
    question: Question<'a>,
    /// The stack address past which the suspect cannot be.
    end: usize,
    /// None while the walk has neither found the question nor passed `end`.
    is_asking: Option<bool>,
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
pub fn unless_asking<T>(question: Question<'_>, ask: impl Fn() -> Option<T>) -> Option<T> {
    let mut answer = None;
    call_unless_asking(&mut Call { question, ask: &mut || answer = ask() });
    answer
}

fn call_unless_asking(call: &mut Call<'_>) {
    let place = std::ptr::from_mut(call).addr();
    if begin(call.question, place) {
        let _end = Finally(|| end(place));
        // SAFETY: the `Call` outlasts the routine, and `run` gets it.
        unsafe { objc_call_marked(call, run) };
    }
}

/// Lists the call, or returns false if the question is being asked.
fn begin(question: Question<'_>, place: usize) -> bool {
    end(place);
    let (calls, hash) = (per_thread::get::<BegunCalls>(), question.hash());
    let mut calls = calls.0.borrow_mut();
    if let Some(suspect) = calls.iter().rfind(|call| call.hash == hash) {
        let mut walk = Walk { question, end: suspect.place, is_asking: None };
        // SAFETY: `visit` gets the data that it expects.
        unsafe { _Unwind_Backtrace(visit, (&raw mut walk).cast()) };
        match walk.is_asking {
            Some(true) => return false,
            Some(false) => calls.retain(|call| call.place != walk.end),
            None if calls.iter().filter(|call| call.hash == hash).count() >= MOST_UNPROVEN_CALLS => return false,
            None => {}
        }
    }
    calls.push(Begun { hash, place });
    true
}

/// Forgets the calls at and below `place`. One that is only on another stack gets asked once more.
/// Not inlined, so that it finds the thread afresh: a fiber may come back on another.
#[inline(never)]
fn end(place: usize) {
    if let Some(calls) = per_thread::existing::<BegunCalls>() {
        let mut calls = calls.0.borrow_mut();
        let above = calls.partition_point(|call| call.place > place);
        calls.truncate(above);
    }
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
    // SAFETY: the caller's promise. During a walk, `_Unwind_GetCFA` gives a frame's stack pointer.
    let (resumes_at, stack_pointer, walk) =
        unsafe { (_Unwind_GetIP(frame), _Unwind_GetCFA(frame), &mut *walk.cast::<Walk<'_>>()) };
    let holds_question = resumes_at == (objc_call_marked_resumes as *const ()).addr() && {
        // SAFETY: this is a live frame of `objc_call_marked`, which keeps its `Call` at its stack pointer.
        unsafe { (**std::ptr::with_exposed_provenance::<*const Call<'_>>(stack_pointer)).question == walk.question }
    };
    if holds_question || stack_pointer > walk.end {
        walk.is_asking = Some(holds_question);
    }
    walk.is_asking.is_some().into()
}
