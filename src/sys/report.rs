//! One-line messages on standard error.

use std::fmt::Arguments;
use std::io::{Cursor, Write};

/// Prints one line that names the cause, then aborts.
macro_rules! fatal {
    ($($message:tt)*) => { $crate::sys::report::stop(format_args!($($message)*)) };
}

/// Prints one line and carries on.
macro_rules! warning {
    ($($message:tt)*) => { $crate::sys::report::print(format_args!("warning: {}", format_args!($($message)*))) };
}

pub(crate) use {fatal, warning};

/// One system call and no lock: lines stay whole among threads, and a forked child can print.
/// Only a long line needs the heap, which may be what has run out.
#[cold]
#[inline(never)]
pub fn print(message: Arguments<'_>) {
    let mut short = Cursor::new([0; 512]);
    match writeln!(short, "libobjc: {message}") {
        Ok(()) => write_line(&short.get_ref()[..short.position() as usize]),
        Err(_) => write_line(format!("libobjc: {message}\n").as_bytes()),
    }
}

fn write_line(line: &[u8]) {
    // SAFETY: the pointer and length describe `line`. The raw call, unlike `write`, is no
    // cancellation point, so it cannot unwind.
    unsafe { libc::syscall(libc::SYS_write, libc::STDERR_FILENO, line.as_ptr(), line.len()) };
}

#[cold]
#[inline(never)]
pub fn stop(message: Arguments<'_>) -> ! {
    print(message);
    std::process::abort()
}

/// A panic is a bug in the runtime; unwinding would hand it to the program's `catch (...)`.
pub fn abort_on_panic() {
    std::panic::set_hook(Box::new(|panic| fatal!("internal error: {panic}")));
}
