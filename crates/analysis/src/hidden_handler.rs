//! Has the runtime's handler for SIGTERM and SIGINT pass for the default action, which it stands for.
//!
//! A program may install its own handler only over the default, or call the one that it replaced. These
//! functions take the place of glibc's when `objc-run` preloads this library, and call those by other names.

use libc::{SIG_DFL, SIGINT, SIGTERM, sighandler_t};
use std::ffi::c_int;
use std::mem::zeroed;
use std::ptr::null;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The runtime sets it. ORDERING: it is only an address of code.
#[unsafe(export_name = "objc_hidden_handler")]
static HANDLER: AtomicUsize = AtomicUsize::new(SIG_DFL);

unsafe extern "C" {
    fn __sigaction(signal: c_int, new: *const libc::sigaction, old: *mut libc::sigaction) -> c_int;
    fn ssignal(signal: c_int, handler: sighandler_t) -> sighandler_t;
    fn sysv_signal(signal: c_int, handler: sighandler_t) -> sighandler_t;
}

fn for_program(handler: sighandler_t) -> sighandler_t {
    if handler == HANDLER.load(Relaxed) { SIG_DFL } else { handler }
}

fn has_hidden_handler(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid action, and the call only fills it.
    [SIGTERM, SIGINT].contains(&signal)
        && unsafe {
            let mut action: libc::sigaction = zeroed();
            __sigaction(signal, null(), &mut action);
            for_program(action.sa_sigaction) != action.sa_sigaction
        }
}

fn changes_nothing(signal: c_int, new: sighandler_t) -> bool {
    new == SIG_DFL && has_hidden_handler(signal)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigaction(signal: c_int, new: *const libc::sigaction, old: *mut libc::sigaction) -> c_int {
    // SAFETY: each action is null or valid, as for glibc's function.
    unsafe {
        let is_needless = new.as_ref().is_some_and(|new| changes_nothing(signal, new.sa_sigaction));
        let result = __sigaction(signal, if is_needless { null() } else { new }, old);
        if let Some(old) = old.as_mut().filter(|_| result == 0) {
            old.sa_sigaction = for_program(old.sa_sigaction);
        }
        result
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn signal(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's promise to glibc's function.
    if changes_nothing(signal, handler) { SIG_DFL } else { for_program(unsafe { ssignal(signal, handler) }) }
}

/// What `signal` is in a program that asks for strict ISO C or POSIX.
#[unsafe(no_mangle)]
unsafe extern "C" fn __sysv_signal(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's promise to glibc's function.
    if changes_nothing(signal, handler) { SIG_DFL } else { for_program(unsafe { sysv_signal(signal, handler) }) }
}

/// A thread that ends its own process must not run on while another makes the report.
#[unsafe(no_mangle)]
extern "C" fn kill(process: libc::pid_t, signal: c_int) -> c_int {
    // SAFETY: zeroes are a valid set, which the first call only fills. The others take no pointer.
    unsafe {
        let mut blocked = zeroed();
        let is_fatal_here = has_hidden_handler(signal)
            && process == libc::getpid()
            && libc::pthread_sigmask(libc::SIG_BLOCK, null(), &mut blocked) == 0
            && libc::sigismember(&blocked, signal) == 0;
        if is_fatal_here { libc::raise(signal) } else { libc::syscall(libc::SYS_kill, process, signal) as c_int }
    }
}
