//! Memory straight from the system. An address that is passed in lies at a multiple of [`LARGEST_PAGE`].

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

/// Zeroed memory that takes no room until it is touched, or null. `sharing` is `MAP_PRIVATE` or `MAP_SHARED`.
#[cold]
pub fn map(length: usize, sharing: libc::c_int) -> *mut u8 {
    let (_errno, flags) = (keep_errno(), sharing | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE);
    // SAFETY: it replaces nothing. A sanitizer's `mmap` would take locks.
    let address = unsafe {
        libc::syscall(libc::SYS_mmap, 0_usize, length, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0_usize)
    };
    ptr::with_exposed_provenance_mut(address.max(0) as usize)
}

/// # Safety
/// [`map`] gave this memory, and nothing uses it again.
#[cold]
pub unsafe fn unmap(memory: *mut u8, length: usize) {
    let _errno = keep_errno();
    // SAFETY: the caller's promise.
    (!memory.is_null()).then(|| unsafe { libc::syscall(libc::SYS_munmap, memory, length) });
}

/// Memory from [`map`], until it is dropped.
pub struct Mapping(*mut u8, usize);

impl Mapping {
    pub fn new(length: usize, sharing: libc::c_int) -> Option<Self> {
        Some(Self(map(length, sharing), length)).filter(|mapping| !mapping.0.is_null())
    }

    pub fn start(&self) -> *mut u8 {
        self.0
    }

    pub fn extent(&self) -> std::ops::Range<usize> {
        self.0.addr()..self.0.addr() + self.1
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: `new` mapped it, and it lends no reference.
        unsafe { unmap(self.0, self.1) };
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
