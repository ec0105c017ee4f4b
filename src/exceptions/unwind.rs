//! Handles for the system unwinder's side of the Itanium exception ABI.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::ptr::{self, NonNull};

use super::lsda;

/// `_Unwind_Reason_Code`, as far as a personality returns it.
#[repr(C)]
pub enum Reason {
    FatalInSearch = 3,
    HandlerFound = 6,
    InstallContext = 7,
    ContinueUnwind = 8,
}

/// `_Unwind_Action`: why a personality is being called.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Phase(c_int);

impl Phase {
    /// The first pass, which looks for a handler and changes nothing.
    pub fn is_search(self) -> bool {
        self.0 & 1 != 0
    }

    /// The second pass has reached the frame where the search ended.
    pub fn is_handler_frame(self) -> bool {
        self.0 & 4 != 0
    }

    /// The thread is exiting or was cancelled. There was no search.
    pub fn is_forced(self) -> bool {
        self.0 & 8 != 0
    }
}

/// `_Unwind_Exception`, the part of an exception that all languages share.
#[repr(C, align(16))]
pub struct Header {
    class: u64,
    delete: Option<unsafe extern "C-unwind" fn(c_int, Exception)>,
    unwinder_state: [Cell<usize>; 2],
}

impl Header {
    pub fn new(class: u64, delete: unsafe extern "C-unwind" fn(c_int, Exception)) -> Self {
        Self { class, delete: Some(delete), unwinder_state: Default::default() }
    }
}

unsafe extern "C-unwind" {
    fn _Unwind_RaiseException(exception: Exception) -> c_int;
    fn _Unwind_Resume_or_Rethrow(exception: Exception) -> c_int;
    fn _Unwind_DeleteException(exception: Exception);
}

unsafe extern "C" {
    fn _Unwind_GetLanguageSpecificData(frame: Frame) -> Option<NonNull<u8>>;
    fn _Unwind_GetRegionStart(frame: Frame) -> usize;
    fn _Unwind_GetIPInfo(frame: Frame, is_exact: &mut c_int) -> usize;
    fn _Unwind_SetGR(frame: Frame, register: c_int, value: usize);
    fn _Unwind_SetIP(frame: Frame, address: usize);
}

/// An exception of any language that is in flight or being handled on this thread.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Exception(NonNull<Header>);

impl Exception {
    /// # Safety
    /// `header` stays valid for as long as the handle is used.
    pub unsafe fn from_header(header: NonNull<Header>) -> Self {
        Self(header)
    }

    pub fn header(self) -> NonNull<Header> {
        self.0
    }

    /// The eight bytes that name the exception's vendor and language.
    pub fn class(self) -> u64 {
        // SAFETY: the handle's header is valid.
        unsafe { self.0.as_ref() }.class
    }

    /// Throws. Returns only if no frame has a handler; libgcc 12 on aarch64 does not say so
    /// reliably, so the result is ignored.
    #[inline(always)]
    pub fn raise(self) {
        // SAFETY: the header is valid, and every frame of ours allows unwinding.
        unsafe { _Unwind_RaiseException(self) };
    }

    /// Like [`Self::raise`] for an exception that was caught, which may be a forced unwind.
    #[inline(always)]
    pub fn raise_again(self) {
        // SAFETY: as in `raise`.
        unsafe { _Unwind_Resume_or_Rethrow(self) };
    }

    /// Tells the exception's language that it has been handled. Can run user code.
    ///
    /// # Safety
    /// No handler holds the exception, and it is not used again.
    pub unsafe fn delete(self) {
        // SAFETY: the caller's promise.
        unsafe { _Unwind_DeleteException(self) }
    }
}

/// `_Unwind_Context`: the frame that the unwinder is showing to a personality.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Frame(NonNull<c_void>);

impl Frame {
    pub fn table(self) -> Option<LoadedTable> {
        // SAFETY: only the unwinder makes a `Frame`, and it outlives the personality's call.
        unsafe { _Unwind_GetLanguageSpecificData(self) }.map(LoadedTable)
    }

    pub fn function(self) -> usize {
        // SAFETY: as in `table`.
        unsafe { _Unwind_GetRegionStart(self) }
    }

    /// An address inside the instruction that threw.
    pub fn throw_address(self) -> usize {
        let mut is_exact = 0;
        // SAFETY: as in `table`.
        let address = unsafe { _Unwind_GetIPInfo(self, &mut is_exact) };
        // Except in a frame that a signal interrupted, that is the address after a call.
        address - usize::from(is_exact == 0)
    }

    /// Makes the frame go on at `pad`, which receives `value` and `selector`.
    pub fn land(self, pad: lsda::LandingPad, value: *mut c_void, selector: i32) -> Reason {
        // SAFETY: as in `table`. Both CPUs give landing pads DWARF registers 0 and 1.
        unsafe {
            _Unwind_SetGR(self, 0, value.expose_provenance());
            _Unwind_SetGR(self, 1, selector as usize);
            _Unwind_SetIP(self, pad.address);
        }
        Reason::InstallContext
    }
}

/// The exception table of a function that is on the stack. It is trusted as that code is.
#[derive(Clone, Copy)]
pub struct LoadedTable(NonNull<u8>);

impl LoadedTable {
    /// The value of a pointer that was read from this table.
    pub fn resolve(self, pointer: lsda::Pointer) -> Option<NonNull<c_void>> {
        NonNull::new(match pointer {
            lsda::Pointer::Null => return None,
            lsda::Pointer::Direct(address) => ptr::with_exposed_provenance_mut(address),
            // SAFETY: the compiler put a pointer there, in the image of the running function.
            lsda::Pointer::Indirect(address) => unsafe { *ptr::with_exposed_provenance(address) },
        })
    }
}

impl lsda::Bytes for LoadedTable {
    fn byte(self, offset: usize) -> Option<u8> {
        // SAFETY: the parser goes only where the compiler's table leads it.
        Some(unsafe { self.0.add(offset).read() })
    }

    fn address(self) -> usize {
        self.0.addr().get()
    }
}
