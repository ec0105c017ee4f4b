//! Writes reports where the user wants them.

use super::analyst::processes::{change_signal_mask, set_of};
use super::options;
use crate::sys::{Finally, keep_errno, warning};
use objc_report::output::Output;
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::path::Path;

/// Until the result is dropped, reading and writing files cannot cancel the thread.
pub fn defer_cancellation() -> impl Drop {
    const DISABLE: c_int = 1;
    unsafe extern "C" {
        safe fn pthread_setcancelstate(state: c_int, old: &mut c_int) -> c_int;
    }
    let mut old = 0;
    pthread_setcancelstate(DISABLE, &mut old);
    Finally(move || _ = pthread_setcancelstate(old, &mut 0))
}

/// The file is opened for each report, since a program may close descriptors that it does not know.
pub fn open(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

pub fn new() -> Output<'static> {
    Output::new(options(), std::process::id())
}

/// Until the result is dropped, a closed pipe or a limit on a file's size only makes a write fail.
fn discard_write_signals() -> impl Drop {
    const SIGNALS: u64 = set_of(libc::SIGPIPE) | set_of(libc::SIGXFSZ);
    const SIZE: usize = size_of::<u64>();
    let (mask, mut pending) = (change_signal_mask(libc::SIG_BLOCK, SIGNALS), 0_u64);
    // SAFETY: each set has the kernel's size, and zeroes are a time.
    unsafe {
        libc::syscall(libc::SYS_rt_sigpending, &mut pending, SIZE);
        Finally(move || {
            while libc::syscall(libc::SYS_rt_sigtimedwait, &(SIGNALS & !pending), 0_usize, &[0_u64; 2], SIZE) > 0 {}
            change_signal_mask(libc::SIG_SETMASK, mask);
        })
    }
}

/// It is one system call, so records stay whole among threads and processes.
#[cold]
pub fn write(records: &[u8]) {
    let _guards = (keep_errno(), defer_cancellation(), discard_write_signals());
    if let Some(path) = &options().output {
        match open(path).and_then(|mut file| file.write_all(records)) {
            Ok(()) => return,
            Err(error) => warning!("cannot write this report to {}: {error}", path.display()),
        }
    }
    // SAFETY: the descriptor is only borrowed. `io::stderr` has a lock that `fork` could leave taken.
    let _ = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) }).write_all(records);
}
