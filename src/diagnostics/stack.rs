//! The calling thread's stack.

use crate::arch::machine;
use crate::sys::per_thread;
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

/// The stack that the thread was given. A coroutine or a signal handler may be on another.
pub fn bounds() -> Range<usize> {
    #[derive(Default)]
    struct Bounds(Cell<(usize, usize)>);

    let bounds = &per_thread::get::<Bounds>().0;
    if bounds.get().1 == 0 {
        let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
        // SAFETY: the attributes are read only if the first call filled them.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        bounds.set((start.addr(), (start.addr() + size).max(1)));
    }
    bounds.get().0..bounds.get().1
}

/// A function that is running on this thread.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// Where its current call returns to.
    pub resumes_at: usize,
    /// Its lowest address, which is where the frame that it called ends.
    pub bottom: usize,
}

/// Visits each frame, innermost first, until `visit` returns false. Exact, but takes microseconds.
pub fn unwind(mut visit: &mut dyn FnMut(Frame) -> bool) {
    type Step = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;
    unsafe extern "C" {
        fn _Unwind_Backtrace(step: Step, visit: *mut c_void) -> c_int;
        fn _Unwind_GetIP(context: *mut c_void) -> usize;
        fn _Unwind_GetCFA(context: *mut c_void) -> usize;
    }

    unsafe extern "C" fn step(context: *mut c_void, visit: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes its context, and the closure that it was given.
        let (frame, visit) = unsafe {
            let frame = Frame { resumes_at: _Unwind_GetIP(context), bottom: _Unwind_GetCFA(context) };
            (frame, &mut *visit.cast::<&mut dyn FnMut(Frame) -> bool>())
        };
        (frame.resumes_at == 0 || !visit(frame)).into()
    }

    // SAFETY: `step` gets the closure that it expects.
    unsafe { _Unwind_Backtrace(step, (&raw mut visit).cast()) };
}

/// The return addresses that led here, innermost first.
pub fn callers() -> Vec<usize> {
    const MOST: usize = 24;
    let mut callers = Vec::new();
    unwind(&mut |frame| {
        callers.push(frame.resumes_at);
        callers.len() < MOST
    });
    callers
}

/// Where the function around `address` begins, or zero. Stripping does not hide that.
pub fn function_at(address: usize) -> usize {
    unsafe extern "C" {
        safe fn _Unwind_FindEnclosingFunction(return_address: usize) -> usize;
    }
    _Unwind_FindEnclosingFunction(address + 1)
}

/// The frame of the function that this is inlined into.
#[inline(always)]
pub fn here() -> Frame {
    let (resumes_at, bottom) = machine::position();
    Frame { resumes_at, bottom }
}
