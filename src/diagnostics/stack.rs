//! The calling thread's stack.

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

/// The stack that the thread was given. A coroutine or a signal handler may be on another.
pub fn bounds() -> Range<usize> {
    thread_local!(static BOUNDS: Cell<(usize, usize)> = const { Cell::new((0, 0)) });
    if BOUNDS.get().1 == 0 {
        let (mut attributes, mut start, mut size) = (MaybeUninit::uninit(), ptr::null_mut(), 0);
        // SAFETY: the attributes are read only if the first call filled them.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        BOUNDS.set((start.addr(), (start.addr() + size).max(1)));
    }
    BOUNDS.get().0..BOUNDS.get().1
}

/// How many of the `wanted` bytes at `start`, which is readable, can be read.
pub fn readable(start: usize, wanted: usize) -> usize {
    /// No page is smaller.
    const STEP: usize = 4096;
    // SAFETY: the kernel reads a signal set there and then refuses the invalid operation, or faults.
    let faults = |&address: &usize| unsafe {
        let errno = *libc::__errno_location();
        libc::syscall(libc::SYS_rt_sigprocmask, -1, address, 0_usize, size_of::<u64>());
        libc::__errno_location().replace(errno) == libc::EFAULT
    };
    ((start + 1).next_multiple_of(STEP)..start + wanted).step_by(STEP).find(faults).map_or(wanted, |end| end - start)
}
