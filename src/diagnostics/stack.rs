//! The calling thread's stack.

use super::peek::is_readable;
use crate::arch::machine;
use crate::sys::pages::Mapping;
use crate::sys::per_thread;
use crate::sys::thread::{self, Stage, Thread};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// For the threads that ended last, where each one's stack started and where its state was. glibc keeps
/// those stacks for new threads, with all that was left on them. ORDERING: their reader checks them.
static ENDED: [[AtomicUsize; 2]; 256] = [const { [const { AtomicUsize::new(0) }; 2] }; _];

#[derive(Default)]
struct Bounds(Cell<(usize, usize)>);

impl Drop for Bounds {
    fn drop(&mut self) {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        let known = ENDED.iter().find(|entry| entry[0].load(Relaxed) == self.0.get().0);
        let [start, state] = known.unwrap_or_else(|| &ENDED[NEXT.fetch_add(1, Relaxed) % ENDED.len()]);
        start.store(self.0.get().0, Relaxed);
        state.store(thread::id(), Relaxed);
    }
}

/// Each reaches to its thread's state, above which glibc keeps the thread's result. No other thread may run.
pub fn of_ended_threads() -> Vec<Range<usize>> {
    let has_no_new_thread = |stack: &Range<usize>| {
        let stage = stack.end + memoffset::offset_of!(Thread, stage);
        // SAFETY: just shown to be readable, and any byte can be compared.
        !stack.is_empty()
            && is_readable(stage)
            && unsafe { *ptr::with_exposed_provenance::<u8>(stage) } == Stage::Exiting as u8
    };
    ENDED.iter().map(|[start, state]| start.load(Relaxed)..state.load(Relaxed)).filter(has_no_new_thread).collect()
}

/// The stack that the thread was given. A coroutine or a signal handler may be on another.
pub fn bounds() -> Range<usize> {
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

type Step = unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int;

unsafe extern "C" {
    fn _Unwind_Backtrace(step: Step, visit: *mut c_void) -> c_int;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
    fn _Unwind_GetCFA(context: *mut c_void) -> usize;
    fn _Unwind_GetGR(context: *mut c_void, register: c_int) -> usize;
}

/// `visit` also gets the unwinder's context for the frame.
fn unwind_contexts(mut visit: &mut dyn FnMut(Frame, *mut c_void) -> bool) {
    unsafe extern "C" fn step(context: *mut c_void, visit: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes its context, and the closure that it was given.
        let (frame, visit) = unsafe {
            let frame = Frame { resumes_at: _Unwind_GetIP(context), bottom: _Unwind_GetCFA(context) };
            (frame, &mut *visit.cast::<&mut dyn FnMut(Frame, *mut c_void) -> bool>())
        };
        (frame.resumes_at == 0 || !visit(frame, context)).into()
    }

    // SAFETY: `step` gets the closure that it expects.
    unsafe { _Unwind_Backtrace(step, (&raw mut visit).cast()) };
}

/// Visits each frame, innermost first, until `visit` returns false. Exact, but takes microseconds.
pub fn unwind(visit: &mut dyn FnMut(Frame) -> bool) {
    unwind_contexts(&mut |frame, _| visit(frame));
}

/// What a function that is waiting for a call can still use.
#[derive(Default)]
pub struct Registers {
    stack_bottom: usize,
    kept: [usize; machine::KEPT_REGISTERS.len()],
}

impl Registers {
    /// For a signal handler, above whose frame the kernel has saved the rest.
    #[inline(always)]
    pub fn here() -> Self {
        Self { stack_bottom: here().bottom, ..Self::default() }
    }

    /// Of the frame that called `function`, or else of a frame below. The frames below have gaps, which
    /// hold what earlier calls left there.
    pub fn of_caller_of(function: usize) -> Self {
        const MOST_FRAMES: usize = 8;
        let (mut registers, mut is_next, mut walked) = (Self::default(), false, 0);
        unwind_contexts(&mut |frame, context| {
            if is_next || walked == 0 {
                // SAFETY: the unwinder knows where each register that a call keeps has been saved.
                let kept = machine::KEPT_REGISTERS.map(|register| unsafe { _Unwind_GetGR(context, register) });
                registers = Self { stack_bottom: frame.bottom, kept };
            }
            walked += 1;
            !std::mem::replace(&mut is_next, function_at(frame.resumes_at - 1) == function) && walked < MOST_FRAMES
        });
        registers
    }

    pub fn as_thread(&self) -> objc_report::process::Thread<'_> {
        let pointer = machine::thread_pointer();
        objc_report::process::Thread { stack_bottom: self.stack_bottom, pointer, registers: &self.kept }
    }
}

/// Calls `work`, which must not unwind, on a large stack if the system gives one.
pub fn with_room(mut work: &mut dyn FnMut()) {
    const BYTES: usize = 4 << 20;
    extern "C" fn run(work: &mut &mut dyn FnMut()) {
        work();
    }
    match Mapping::new(BYTES, libc::MAP_PRIVATE) {
        // SAFETY: the mapping is for this call alone.
        Some(stack) => unsafe { machine::call_on_stack(stack.start().add(BYTES), run, &mut work) },
        None => work(),
    }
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
