//! What gdb, lldb and the scripts in `packaging/debugger/` need from the library.
//!
//! They find all of it in the symbol table, so none of it is exported. `clang-fixtures/debugging/`
//! pins it against both debuggers.

use super::image::Image;
use super::keep_errno;
use std::ffi::{c_int, c_void};
use std::mem::{transmute, transmute_copy};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

/// Tells the scripts a module's numbers, and then where its statics are.
///
/// The symbol `objc_layout_GROUP` is a run of entries that ends with an empty name. Each is a C string
/// and an unaligned word. A name that begins with `&` has a distance from that word to a static.
macro_rules! describe {
    ($group:ident { $($name:ident: $number:expr),* $(,)? $(; $($place:ident: $static:path),* $(,)?)? }) => {
        std::arch::global_asm!(
            // `R` keeps it in a link with --gc-sections.
            ".pushsection .rodata.objc_layout,\"aR\",%progbits",
            concat!("objc_layout_", stringify!($group), ":"),
            $(concat!(".asciz \"", stringify!($name), "\"; .8byte {}"),)*
            $($(concat!(".asciz \"&", stringify!($place), "\"; .8byte {} - ."),)*)?
            ".byte 0",
            concat!(".type objc_layout_", stringify!($group), ", %object"),
            concat!(".size objc_layout_", stringify!($group), ", . - objc_layout_", stringify!($group)),
            ".popsection",
            $(const $number as isize,)*
            $($(sym $static,)*)?
        );
    };
}

pub(crate) use describe;

// Rust does not promise the order of a vector's words, so `start` finds it out.
// ORDERING: only a debugger reads these three.
static VECTOR_START: AtomicUsize = AtomicUsize::new(0);
static VECTOR_LENGTH: AtomicUsize = AtomicUsize::new(0);
/// From the thread pointer to a thread's state.
pub(super) static THREAD_STATE: AtomicIsize = AtomicIsize::new(0);

describe!(vector { ; start: VECTOR_START, length: VECTOR_LENGTH });

// SAFETY: any two words make a raw slice. Each of these is its own offset.
const SLICE_LENGTH: usize = unsafe { transmute::<[usize; 2], *const [u8]>([0, 8]) }.len();

describe!(slice { start: 8 - SLICE_LENGTH, length: SLICE_LENGTH });

pub fn start() {
    let sample = Vec::<u8>::with_capacity(1);
    // SAFETY: a vector is three words with no padding, and these copies are only compared.
    let words: [usize; 3] = unsafe { transmute_copy(&sample) };
    let offset_of = |value| words.iter().take_while(|&&word| word != value).count() * size_of::<usize>();
    VECTOR_START.store(offset_of(sample.as_ptr().addr()), Relaxed);
    VECTOR_LENGTH.store(offset_of(sample.len()), Relaxed);
    THREAD_STATE.store(crate::arch::machine::thread_state_offset(), Relaxed);
}

std::arch::global_asm!(
    ".pushsection .rodata.objc_layout,\"aR\",%progbits",
    // gdb follows a send with the layouts of a 32-bit NeXT, and reports an error at each `step`. It
    // knows a messenger by these names first, and they lead it to no code.
    ".irp name, objc_msgSend, objc_msgSend_stret, objc_msgSendSuper, objc_msgSendSuper_stret",
    "_\\name: .size _\\name, 1",
    ".endr",
    // lldb compiles every expression for gnustep-2, and runs none unless some image has these. It
    // never reads them.
    ".irp name, selectors, classes, class_refs, cats, protocols, protocol_refs, class_aliases, constant_string",
    "__start___objc_\\name:",
    "__stop___objc_\\name:",
    ".endr",
    ".byte 0",
    ".popsection",
    // A compiler would remove the calls to an empty function of its own.
    ".pushsection .text.objc_diagnostics_reported,\"ax\",%progbits",
    ".p2align 2",
    ".globl objc_diagnostics_reported",
    ".hidden objc_diagnostics_reported",
    ".type objc_diagnostics_reported, %function",
    "objc_diagnostics_reported:",
    ".cfi_startproc",
    "ret",
    ".cfi_endproc",
    ".size objc_diagnostics_reported, . - objc_diagnostics_reported",
    ".popsection",
);

unsafe extern "C" {
    /// Does nothing. The scripts keep a breakpoint here.
    pub safe fn objc_diagnostics_reported();
}

#[cold]
pub fn is_attached() -> bool {
    const FIELD: &[u8] = b"\nTracerPid:\t";
    let (_errno, mut status) = (keep_errno(), [0_u8; 512]);
    // SAFETY: the path is a C string, and the buffer has that length. Raw calls are no cancellation points.
    unsafe {
        let file =
            libc::syscall(libc::SYS_openat, libc::AT_FDCWD, c"/proc/thread-self/status".as_ptr(), libc::O_CLOEXEC);
        libc::syscall(libc::SYS_read, file, status.as_mut_ptr(), status.len());
        libc::syscall(libc::SYS_close, file);
    }
    status.windows(FIELD.len() + 1).any(|text| text.starts_with(FIELD) && !text.ends_with(b"0"))
}

/// Whether this thread is evaluating a debugger's expression. Such a call returns to the program's
/// entry point or to memory outside every image.
#[cold]
pub fn is_evaluating() -> bool {
    unsafe extern "C" {
        fn _Unwind_Backtrace(step: unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int, last: *mut c_void)
        -> c_int;
        fn _Unwind_GetIP(context: *mut c_void) -> usize;
    }

    unsafe extern "C" fn step(context: *mut c_void, is_found: *mut c_void) -> c_int {
        // SAFETY: the unwinder passes its context, and the variable that it was given.
        unsafe {
            let (returns_to, entry) = (_Unwind_GetIP(context), libc::getauxval(libc::AT_ENTRY) as usize);
            let is_debuggers = returns_to == entry || returns_to != 0 && Image::at(returns_to).is_none();
            is_found.cast::<bool>().write(is_debuggers);
            is_debuggers.into()
        }
    }

    let mut is_found = false;
    if is_attached() {
        // SAFETY: `step` gets the variable that it expects.
        unsafe { _Unwind_Backtrace(step, (&raw mut is_found).cast()) };
    }
    is_found
}
