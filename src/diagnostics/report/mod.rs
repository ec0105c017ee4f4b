//! Writes reports, as text or as one JSON object a line.

mod finding;
pub mod json;
pub mod source_lines;
mod symbols;

pub use finding::{Finding, count_findings, forget_findings};
pub use symbols::Symbols;

use super::options;
use crate::sys::{Finally, warning};
use json::Json;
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

/// The file is opened for each record, since a program may close descriptors that it does not know.
pub fn open(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

/// Writes `text`, which ends its last line, or else the fields of `record`. It is one system call,
/// so records stay whole among threads and processes.
#[cold]
pub fn write(kind: &str, text: &str, record: Json) {
    let (process, _guard) = (std::process::id() as usize, defer_cancellation());
    let bytes = match record {
        Json::Object(mut fields) if options().json => {
            fields.insert(0, ("kind", kind.into()));
            fields.push(("pid", process.into()));
            let mut line = serde_json::to_vec(&Json::Object(fields)).unwrap_or_default();
            line.push(b'\n');
            line
        }
        _ => format!("objc[{process}]: {text}").into_bytes(),
    };
    if let Some(path) = &options().output {
        match open(path).and_then(|mut file| file.write_all(&bytes)) {
            Ok(()) => return,
            Err(error) => warning!("cannot write this report to {}: {error}", path.display()),
        }
    }
    // SAFETY: the descriptor is only borrowed. `io::stderr` has a lock that `fork` could leave taken.
    let _ = ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDERR_FILENO) }).write_all(&bytes);
}

/// Such as "1 retain cycle" or "0 retain cycles".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Keeps the order of equals. Every caller shares one copy of the sorting code.
pub fn largest_first<T: Copy>(items: Vec<T>, size: impl Fn(T) -> usize) -> Vec<T> {
    let mut order: Vec<_> = items.iter().enumerate().map(|(index, &item)| (!size(item), index)).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, index)| items[index]).collect()
}
