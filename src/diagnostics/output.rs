//! Writes reports where the user wants them.

use super::options;
use crate::sys::{Finally, warning};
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

/// It is one system call, so records stay whole among threads and processes.
#[cold]
pub fn write(records: &[u8]) {
    let _guard = defer_cancellation();
    if let Some(path) = &options().output {
        match open(path).and_then(|mut file| file.write_all(records)) {
            Ok(()) => return,
            Err(error) => warning!("cannot write this report to {}: {error}", path.display()),
        }
    }
    // SAFETY: the descriptor is only borrowed. `io::stderr` has a lock that `fork` could leave taken.
    let _ = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) }).write_all(records);
}
