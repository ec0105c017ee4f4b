//! Shows the runtime's handler for SIGTERM and SIGINT to the program as the default action, which it stands for.
//!
//! A program may install its own handler only over the default, or call the one that it replaced. These
//! functions take the place of glibc's when `objc-run` preloads this library, and call those by other names.

use libc::{SIG_DFL, SIGINT, SIGTERM, sighandler_t};
use std::ffi::c_int;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The runtime sets it. ORDERING: it is only an address of code.
#[unsafe(export_name = "objc_hidden_handler")]
static HANDLER: AtomicUsize = AtomicUsize::new(SIG_DFL);

unsafe extern "C" {
    fn __sigaction(signal: c_int, new: *const libc::sigaction, old: *mut libc::sigaction) -> c_int;
    fn ssignal(signal: c_int, handler: sighandler_t) -> sighandler_t;
    fn sysv_signal(signal: c_int, handler: sighandler_t) -> sighandler_t;
}

fn for_kernel(signal: c_int, handler: sighandler_t) -> sighandler_t {
    if handler == SIG_DFL && [SIGTERM, SIGINT].contains(&signal) { HANDLER.load(Relaxed) } else { handler }
}

fn for_program(handler: sighandler_t) -> sighandler_t {
    if handler == HANDLER.load(Relaxed) { SIG_DFL } else { handler }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sigaction(signal: c_int, new: *const libc::sigaction, old: *mut libc::sigaction) -> c_int {
    // SAFETY: each action is null or valid, as for glibc's function.
    unsafe {
        let new =
            new.as_ref().map(|&new| libc::sigaction { sa_sigaction: for_kernel(signal, new.sa_sigaction), ..new });
        let result = __sigaction(signal, new.as_ref().map_or(std::ptr::null(), std::ptr::from_ref), old);
        if let Some(old) = old.as_mut().filter(|_| result == 0) {
            old.sa_sigaction = for_program(old.sa_sigaction);
        }
        result
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn signal(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's promise to glibc's function.
    for_program(unsafe { ssignal(signal, for_kernel(signal, handler)) })
}

/// What `signal` is in a program that asks for strict ISO C or POSIX.
#[unsafe(no_mangle)]
unsafe extern "C" fn __sysv_signal(signal: c_int, handler: sighandler_t) -> sighandler_t {
    // SAFETY: the caller's promise to glibc's function.
    for_program(unsafe { sysv_signal(signal, for_kernel(signal, handler)) })
}
