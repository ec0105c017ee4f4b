//! The threads of GCC's runtime, on POSIX threads.

use super::c_types::Selector;
use crate::dispatch;
use crate::model::hooks::Hook;
use crate::model::{Id, Object, Sel};
use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

// The `libc` crate does not let these unwind.
unsafe extern "C-unwind" {
    fn pthread_exit(result: *mut c_void) -> !;
    fn pthread_create(
        thread: &mut libc::pthread_t,
        attributes: *const libc::pthread_attr_t,
        start: unsafe extern "C-unwind" fn(*mut Message) -> *mut c_void,
        argument: *mut Message,
    ) -> c_int;
}

type Callback = extern "C-unwind" fn();

static BECAME_THREADED: Hook<Callback> = Hook::unset();
// ORDERING: it only picks the one thread that calls back.
static IS_THREADED: AtomicBool = AtomicBool::new(false);

/// Only its address is used: that is what joining a thread which called `objc_thread_exit` gives.
#[unsafe(export_name = "__objc_thread_exit_status")]
static EXIT_STATUS: AtomicI32 = AtomicI32::new(0);

thread_local!(static DATA: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) });

/// Turns the result of a POSIX function into GCC's.
pub(super) fn status(result: c_int) -> c_int {
    if result == 0 { 0 } else { -1 }
}

#[repr(C)]
struct Message {
    receiver: Object,
    selector: Sel,
    argument: Id,
}

unsafe extern "C-unwind" fn start(message: *mut Message) -> *mut c_void {
    // SAFETY: `objc_thread_detach` gave the box to this thread.
    let Message { receiver, selector, argument } = *unsafe { Box::from_raw(message) };
    if !IS_THREADED.swap(true, Relaxed)
        && let Some(callback) = BECAME_THREADED.get()
    {
        callback();
    }
    // SAFETY: the promise made to `objc_thread_detach`.
    unsafe { dispatch::send_with::<_, ()>(receiver, selector, argument) };
    ptr::null_mut()
}

/// # Safety
/// The method takes one object or none, and both objects outlive the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_thread_detach(selector: Selector, receiver: Id, argument: Id) -> *mut c_void {
    let (Some(selector), Some(receiver)) = (selector, receiver) else { return ptr::null_mut() };
    let message = Box::into_raw(Box::new(Message { receiver, selector, argument }));
    let mut thread = 0;
    // SAFETY: the new thread owns the message, or else it is still ours.
    unsafe {
        if pthread_create(&mut thread, ptr::null(), start, message) != 0 {
            drop(Box::from_raw(message));
            return ptr::null_mut();
        }
        libc::pthread_detach(thread);
    }
    ptr::with_exposed_provenance_mut(thread as usize)
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_thread_exit() -> c_int {
    // SAFETY: every frame of the runtime that can be below user code may be unwound.
    unsafe { pthread_exit(EXIT_STATUS.as_ptr().cast()) }
}

/// POSIX threads need no setting up.
#[unsafe(no_mangle)]
pub extern "C" fn __objc_init_thread_system() -> c_int {
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_id() -> *mut c_void {
    // SAFETY: `pthread_self` has no preconditions.
    ptr::with_exposed_provenance_mut(unsafe { libc::pthread_self() } as usize)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_yield() {
    std::thread::yield_now();
}

/// This thread's policy and parameters.
fn scheduling() -> Option<(c_int, libc::sched_param)> {
    let (mut policy, mut parameters) = (0, libc::sched_param { sched_priority: 0 });
    // SAFETY: this thread exists, and both results are writable.
    let result = unsafe { libc::pthread_getschedparam(libc::pthread_self(), &mut policy, &mut parameters) };
    (result == 0).then_some((policy, parameters))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_set_priority(priority: c_int) -> c_int {
    let Some((policy, mut parameters)) = scheduling() else { return -1 };
    // SAFETY: this thread exists, and the parameters are readable.
    status(unsafe {
        let (lowest, highest) = (libc::sched_get_priority_min(policy), libc::sched_get_priority_max(policy));
        parameters.sched_priority = priority.max(lowest).min(highest);
        libc::pthread_setschedparam(libc::pthread_self(), policy, &parameters)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_get_priority() -> c_int {
    scheduling().map_or(-1, |(_, parameters)| parameters.sched_priority)
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_set_data(data: *mut c_void) -> c_int {
    DATA.set(data);
    0
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_get_data() -> *mut c_void {
    DATA.get()
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_add() {
    IS_THREADED.store(true, Relaxed);
}

/// The runtime keeps no list of threads, and a program that has had two stays threaded.
#[unsafe(no_mangle)]
pub extern "C" fn objc_thread_remove() {}

#[unsafe(no_mangle)]
pub extern "C" fn objc_set_thread_callback(callback: Option<Callback>) -> Option<Callback> {
    BECAME_THREADED.replace(callback)
}
