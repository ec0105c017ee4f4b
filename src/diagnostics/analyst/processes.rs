//! Starts threads and processes without glibc's `fork`, which would run the program's handlers and take locks.

use crate::sys::Finally;
use std::ffi::{c_int, c_long, c_void};
use std::time::Duration;

/// While it lasts, this thread gets no signal, not even the one that cancels it.
pub struct BlockedSignals(u64);

/// A set as the kernel has it.
pub const fn set_of(signal: c_int) -> u64 {
    1 << (signal - 1)
}

/// Returns the earlier mask. Unlike glibc's function, it also covers the signal that cancels a thread.
pub fn change_signal_mask(how: c_int, signals: u64) -> u64 {
    let mut old = 0_u64;
    // SAFETY: both sets have the kernel's size.
    unsafe { libc::syscall(libc::SYS_rt_sigprocmask, how, &signals, &mut old, size_of::<u64>()) };
    old
}

pub fn block_signals() -> BlockedSignals {
    BlockedSignals(change_signal_mask(libc::SIG_SETMASK, u64::MAX))
}

impl Drop for BlockedSignals {
    fn drop(&mut self) {
        change_signal_mask(libc::SIG_SETMASK, self.0);
    }
}

/// Returns the new one's id, or -1.
///
/// # Safety
/// `stack` is the end of memory that nothing else uses, and `run` is safe under these flags for `clone`.
pub unsafe fn spawn(
    run: extern "C" fn(*mut c_void) -> c_int,
    argument: *mut c_void,
    stack: *mut u8,
    flags: c_int,
    thread_pointer: Option<usize>,
) -> libc::pid_t {
    unsafe extern "C" {
        // Sanitizers take over `clone`, and treat every use as a fork.
        fn __clone(
            run: extern "C" fn(*mut c_void) -> c_int,
            stack: *mut u8,
            flags: c_int,
            argument: *mut c_void,
            ...
        ) -> c_int;
    }
    let flags = flags | thread_pointer.map_or(0, |_| libc::CLONE_SETTLS);
    // SAFETY: the caller's promise.
    unsafe { __clone(run, stack, flags, argument, 0_usize, thread_pointer.unwrap_or(0), 0_usize) }
}

/// Returns the status of a child or a traced thread, unless it has none.
pub fn wait_for(id: libc::pid_t, options: c_int) -> Option<c_int> {
    let mut status = 0;
    // SAFETY: the status is writable.
    (unsafe { libc::syscall(libc::SYS_wait4, id, &mut status, options | libc::__WALL, 0_usize) } > 0).then_some(status)
}

/// What `ps` shows for this thread.
pub fn take_name() {
    // SAFETY: the name is a C string.
    unsafe { libc::syscall(libc::SYS_prctl, libc::PR_SET_NAME, c"objc-report".as_ptr()) };
}

pub fn end_with_parent() {
    // SAFETY: it has no preconditions.
    unsafe { libc::syscall(libc::SYS_prctl, libc::PR_SET_PDEATHSIG, libc::SIGKILL as usize) };
}

/// For less than a second. It is no cancellation point.
pub fn pause(time: Duration) {
    let time = libc::timespec { tv_sec: 0, tv_nsec: time.subsec_nanos().into() };
    // SAFETY: it only reads the time.
    unsafe { libc::syscall(libc::SYS_nanosleep, &time, 0_usize) };
}

/// Fills `buffer` from a descriptor, without allocating. None if that fails, or there is more than fits.
pub fn read_to_end(descriptor: c_long, buffer: &mut [u8]) -> Option<&[u8]> {
    let mut length = 0;
    while length < buffer.len() {
        let rest = &mut buffer[length..];
        // SAFETY: the pointer and the length describe `rest`.
        let count = unsafe { libc::syscall(libc::SYS_read, descriptor, rest.as_mut_ptr(), rest.len()) };
        match usize::try_from(count).ok()? {
            0 => return Some(&buffer[..length]),
            more => length += more,
        }
    }
    None
}

/// The same from a file.
#[inline(never)]
pub fn read<'a>(path: &std::ffi::CStr, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    // SAFETY: the path is a C string, and the descriptor is this function's own.
    unsafe {
        let file = libc::syscall(libc::SYS_openat, libc::AT_FDCWD, path.as_ptr(), libc::O_RDONLY);
        let _close = Finally(|| _ = libc::syscall(libc::SYS_close, file));
        read_to_end(file, buffer)
    }
}
