//! Runs of trampolines, each with a cell that holds its block.
//!
//! The first bank of each form is part of the library, so it needs nothing from the system. Further
//! banks are mapped: code, then cells. No memory is ever writable and executable at once, and banks
//! are never unmapped.

use super::{Form, cpu};
use crate::model::block::Block;
use crate::sys::debugger::describe;
use std::ffi::c_void;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::{io, ptr, slice};

/// The size of a trampoline.
pub const STRIDE: usize = 24;
pub type Slot = [u8; STRIDE];

pub const BUILT_IN_PLAIN: usize = 1024;
pub const BUILT_IN_SHIFTED: usize = if cpu::SHIFTS_FOR_RESULT { 256 } else { 0 };
pub static BUILT_IN_CELLS: [AtomicPtr<c_void>; BUILT_IN_PLAIN + BUILT_IN_SHIFTED] =
    [const { AtomicPtr::new(ptr::null_mut()) }; _];

/// From a mapped trampoline to its cell. It is the largest page size of either CPU.
pub const CELL_DISTANCE: usize = 64 * 1024;

describe!(trampolines {
    stride: STRIDE,
    built_in: BUILT_IN_PLAIN + BUILT_IN_SHIFTED,
    forms: 1 + cpu::SHIFTS_FOR_RESULT as usize,
    cell_distance: CELL_DISTANCE;
    cells: BUILT_IN_CELLS,
});

#[derive(Clone, Copy)]
pub struct Bank {
    pub form: Form,
    /// The address of the first trampoline.
    pub start: usize,
    len: usize,
    cells: usize,
    cell_stride: usize,
}

impl Bank {
    pub fn built_in(form: Form) -> Self {
        unsafe extern "C" {
            fn objc_block_trampolines();
        }
        let (first, len) = match form {
            Form::Plain => (0, BUILT_IN_PLAIN),
            Form::Shifted => (BUILT_IN_PLAIN, BUILT_IN_SHIFTED),
        };
        let start = (objc_block_trampolines as *const ()).expose_provenance() + first * STRIDE;
        let cells = BUILT_IN_CELLS[first..].as_ptr().expose_provenance();
        Self { form, start, len, cells, cell_stride: size_of::<usize>() }
    }

    pub fn map(form: Form) -> io::Result<Self> {
        let (access, sharing) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: a new mapping, written within its first half, and unmapped whole on failure.
        unsafe {
            if !CELL_DISTANCE.is_multiple_of(libc::sysconf(libc::_SC_PAGESIZE) as usize) {
                return Err(io::Error::from_raw_os_error(libc::EINVAL));
            }
            let memory = libc::mmap(ptr::null_mut(), CELL_DISTANCE * 2, access, sharing, -1, 0);
            check(memory as _)?;
            let code = slice::from_raw_parts_mut(memory.cast::<Slot>(), CELL_DISTANCE / STRIDE);
            code.fill(cpu::template(form));
            cpu::publish(code);
            // The first is never used, so that UBSan can read the 8 bytes before each of the others.
            let (start, len) = (memory.expose_provenance() + STRIDE, code.len() - 1);
            make_executable(memory).inspect_err(|_| _ = libc::munmap(memory, CELL_DISTANCE * 2))?;
            Ok(Self { form, start, len, cells: start + CELL_DISTANCE, cell_stride: STRIDE })
        }
    }

    pub fn trampolines(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len).map(move |index| self.start + index * STRIDE)
    }

    /// None unless one of the bank's trampolines starts at `address`.
    pub fn cell(self, address: usize) -> Option<Cell> {
        let offset = address.checked_sub(self.start).filter(|offset| offset.is_multiple_of(STRIDE))?;
        let cell = (offset / STRIDE < self.len).then(|| self.cells + offset / STRIDE * self.cell_stride)?;
        // SAFETY: each trampoline has an aligned cell there, which starts as null and is never unmapped.
        Some(Cell(unsafe { &*ptr::with_exposed_provenance(cell) }))
    }
}

/// Changed only under the lock of the trampolines.
pub struct Cell(&'static AtomicPtr<c_void>);

impl Cell {
    pub fn block(&self) -> Option<Block> {
        // SAFETY: only `set_block` stores here. ORDERING: the lock orders this after that.
        unsafe { std::mem::transmute::<*mut c_void, Option<Block>>(self.0.load(Relaxed)) }
    }

    pub fn set_block(&self, block: Option<Block>) {
        // ORDERING: Release pairs with the trampoline's load, on which its read of the block depends.
        self.0.store(block.map_or(ptr::null_mut(), |block| block.as_object().as_non_null().as_ptr().cast()), Release);
    }
}

fn check(result: libc::c_long) -> io::Result<libc::c_long> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// Policies such as systemd's `MemoryDenyWriteExecute` refuse to make writable memory executable, but
/// let a file be mapped so. Then the code goes through a file in memory.
///
/// # Safety
/// `code` is the start of a bank's mapping, which nothing else uses yet.
unsafe fn make_executable(code: *mut c_void) -> io::Result<()> {
    const ACCESS: libc::c_int = libc::PROT_READ | libc::PROT_EXEC;
    // SAFETY: the caller's promise. The raw calls, unlike `write` and `close`, are no cancellation points.
    unsafe {
        if libc::mprotect(code, CELL_DISTANCE, ACCESS) == 0 {
            return Ok(());
        }
        let file = check(libc::memfd_create(c"objc-block-imps".as_ptr(), libc::MFD_CLOEXEC).into())?;
        let mapped = match check(libc::syscall(libc::SYS_write, file, code, CELL_DISTANCE)) {
            Ok(written) if written as usize == CELL_DISTANCE => {
                check(libc::mmap(code, CELL_DISTANCE, ACCESS, libc::MAP_PRIVATE | libc::MAP_FIXED, file as _, 0) as _)
            }
            Ok(_) => Err(io::Error::from_raw_os_error(libc::ENOSPC)),
            failure => failure,
        };
        libc::syscall(libc::SYS_close, file);
        mapped.map(drop)
    }
}
