//! Memory straight from the system. What is mapped or discarded lies at a multiple of [`LARGEST_PAGE`].

use super::keep_errno;
use std::ptr;

pub const LARGEST_PAGE: usize = 64 * 1024;

/// Maps zeroed memory for good. False if the addresses are taken, or there is no memory.
pub fn map_at(address: usize, length: usize) -> bool {
    let (_errno, wanted) = (keep_errno(), ptr::without_provenance_mut(address));
    let access = libc::PROT_READ | libc::PROT_WRITE;
    // SAFETY: without MAP_FIXED the call replaces nothing, and only its own result is unmapped.
    unsafe {
        let given = libc::mmap(wanted, length, access, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS, -1, 0);
        if given != wanted && given != libc::MAP_FAILED {
            libc::munmap(given, length);
        }
        given.expose_provenance() == address
    }
}

/// Gives the pages back to the system. They stay mapped, and then read as zero or as they were.
///
/// # Safety
/// They came from [`map_at`], and nothing needs what they hold.
pub unsafe fn discard(address: usize, length: usize) {
    let _errno = keep_errno();
    // SAFETY: the caller's promise.
    unsafe { libc::madvise(ptr::with_exposed_provenance_mut(address), length, libc::MADV_DONTNEED) };
}

/// Has the kernel try, so that an execute-only or missing page causes no fault.
pub fn is_readable(address: usize) -> bool {
    let (_errno, word) = (keep_errno(), address & !(align_of::<u32>() - 1));
    // SAFETY: this compares the word with zero, and then wakes and moves no waiter.
    let result = unsafe {
        libc::syscall(libc::SYS_futex, word, libc::FUTEX_CMP_REQUEUE | libc::FUTEX_PRIVATE_FLAG, 0, 0_usize, word, 0)
    };
    result == 0 || std::io::Error::last_os_error().raw_os_error() == Some(libc::EAGAIN)
}
