//! Questions about the program and libraries that are loaded.

use std::ffi::{CStr, c_int, c_void};
use std::slice;

use crate::sys::image::PINNED;

pub struct Image<'a>(&'a libc::dl_phdr_info);

impl Image<'_> {
    pub fn path(&self) -> &CStr {
        // SAFETY: the dynamic loader gives every image a name, if only an empty one.
        unsafe { CStr::from_ptr(self.0.dlpi_name) }
    }

    /// How many images the process has loaded so far, those since unloaded included.
    pub fn loads_so_far(&self) -> u64 {
        self.0.dlpi_adds
    }

    /// Whether `address` is in one of the image's readable segments.
    pub fn contains(&self, address: usize) -> bool {
        // SAFETY: the dynamic loader describes that many program headers.
        let headers = unsafe { slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        let offset = (address as u64).wrapping_sub(self.0.dlpi_addr);
        headers.iter().any(|header| {
            header.p_type == libc::PT_LOAD
                && header.p_flags & libc::PF_R != 0
                && offset.wrapping_sub(header.p_vaddr) < header.p_memsz
        })
    }
}

/// Shows the images to `test`, in load order, until it accepts one.
pub fn any<F: FnMut(&Image) -> bool>(mut test: F) -> bool {
    unsafe extern "C" fn visit<F: FnMut(&Image) -> bool>(
        info: *mut libc::dl_phdr_info,
        _size: usize,
        test: *mut c_void,
    ) -> c_int {
        // SAFETY: the dynamic loader passes a valid record and the closure given below.
        unsafe { (*test.cast::<F>())(&Image(&*info)).into() }
    }
    // glibc does not release its own lock on this list in a forked child. Ours makes `fork` wait.
    let _held = PINNED.lock();
    // SAFETY: `visit` is instantiated for the closure's type.
    unsafe { libc::dl_iterate_phdr(Some(visit::<F>), (&raw mut test).cast()) != 0 }
}
