//! Has the usual requests to stop give a report, where they would end the program without one.

use super::analyst::{Turn, processes};
use super::stack::Registers;
use super::{helpers, output, reports};
use std::ffi::c_int;
use std::mem::zeroed;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// How long a report may wait for its reader.
const PATIENCE: libc::timespec = libc::timespec { tv_sec: 5, tv_nsec: 0 };

/// A child of `vfork` has another id, and shares the memory. ORDERING: it is set before any handler can read it.
static PROCESS: AtomicU32 = AtomicU32::new(0);

pub fn note_process() {
    PROCESS.store(std::process::id(), Relaxed);
}

unsafe extern "C" {
    // `crates/analysis` takes over `sigaction` and `signal`, to hide the handler.
    fn __sigaction(signal: c_int, new: *const libc::sigaction, old: *mut libc::sigaction) -> c_int;
    fn ssignal(signal: c_int, handler: usize) -> usize;
}

fn handler_of(signal: c_int) -> usize {
    // SAFETY: zeroes are a valid action, and the call only fills it.
    unsafe {
        let mut action: libc::sigaction = zeroed();
        __sigaction(signal, null_mut(), &mut action);
        action.sa_sigaction
    }
}

fn own_handler() -> usize {
    (at_signal as *const ()).addr()
}

/// Lets `signal` end the process, and sends it after a while.
fn set_deadline(signal: c_int) {
    // SAFETY: zeroes are valid for both structures, and the calls only read them and fill in the timer.
    unsafe {
        let (mut event, mut time, mut timer) = (zeroed::<libc::sigevent>(), zeroed::<libc::itimerspec>(), 0 as c_int);
        (event.sigev_notify, event.sigev_signo, time.it_value) = (libc::SIGEV_SIGNAL, signal, PATIENCE);
        ssignal(signal, libc::SIG_DFL);
        if libc::syscall(libc::SYS_timer_create, libc::CLOCK_MONOTONIC, &event, &mut timer) == 0 {
            libc::syscall(libc::SYS_timer_settime, timer, 0, &time, 0_usize);
        }
    }
    processes::change_signal_mask(libc::SIG_UNBLOCK, processes::set_of(signal));
}

extern "C" fn at_signal(signal: c_int) {
    // Where this is not hidden, the program's own handler may call it as the one that it replaced.
    if handler_of(signal) != own_handler() {
        return;
    }
    // The kernel has saved the registers above this frame.
    let turn = (PROCESS.load(Relaxed) == std::process::id()).then(Turn::take);
    let answer = turn.as_ref().and_then(|turn| reports::ask(turn, &Registers::here(), true));
    set_deadline(signal);
    answer.into_iter().for_each(|answer| output::write(answer.text()));
    // SAFETY: it has no preconditions.
    unsafe { libc::raise(signal) };
}

#[cold]
pub fn catch() {
    // The first process of a container ignores a signal that has its default action.
    if std::process::id() == 1 {
        return;
    }
    note_process();
    // ORDERING: it is only an address of code.
    helpers::hidden_handler().into_iter().for_each(|hidden| hidden.store(own_handler(), Relaxed));
    for signal in [libc::SIGTERM, libc::SIGINT].into_iter().filter(|&signal| handler_of(signal) == libc::SIG_DFL) {
        // SAFETY: the handler takes no lock, allocates nothing, and is never unloaded.
        unsafe { ssignal(signal, own_handler()) };
    }
}
