//! Finds the process's C++ library, if it has one, and reaches its per-thread exception state.

use std::arch::global_asm;
use std::cell::Cell;
use std::ffi::{CStr, CString, c_uint, c_void};
use std::mem;
use std::ptr::{self, NonNull};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicU64};

use crate::memory;
use crate::sys::image::{self, Image};

/// Each library takes only exceptions of its own class for C++ ones.
#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    /// libstdc++
    Gnu,
    /// libc++abi
    Llvm,
}

pub type TerminateHandler = unsafe extern "C-unwind" fn() -> !;
type HandlerGetter = unsafe extern "C" fn() -> TerminateHandler;

/// What is used of a C++ library. The assembly below and [`Symbols::load`] list the names.
#[derive(Clone, Copy)]
#[repr(C)]
struct Symbols {
    get_globals: Option<unsafe extern "C" fn() -> NonNull<Globals>>,
    get_terminate: Option<HandlerGetter>,
    get_unexpected: Option<HandlerGetter>,
    only_in_llvm: Option<NonNull<c_void>>,
}

// Weak references serve every library that is there at start-up, linked statically or not.
global_asm!(
    ".weak __cxa_get_globals, _ZSt13get_terminatev, _ZSt14get_unexpectedv, __cxa_current_primary_exception",
    ".pushsection .data.rel.ro.objc_linked_cxx_symbols, \"aw\"",
    ".balign 8",
    ".globl objc_linked_cxx_symbols",
    ".hidden objc_linked_cxx_symbols",
    "objc_linked_cxx_symbols:",
    ".8byte __cxa_get_globals, _ZSt13get_terminatev, _ZSt14get_unexpectedv, __cxa_current_primary_exception",
    ".popsection",
);

unsafe extern "C" {
    #[link_name = "objc_linked_cxx_symbols"]
    safe static LINKED: Symbols;
}

impl Symbols {
    /// Looks in an image that `dlopen` brought, which then stays loaded.
    fn load(path: &CStr) -> Option<Self> {
        // SAFETY: `RTLD_NOLOAD` runs no code, and each name has its field's type in both libraries.
        unsafe {
            let image = NonNull::new(libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD))?;
            // The one that may be missing goes first, so that no error is left for `dlerror`.
            let [only_in_llvm, get_unexpected, get_terminate, get_globals] = [
                c"__cxa_current_primary_exception",
                c"_ZSt14get_unexpectedv",
                c"_ZSt13get_terminatev",
                c"__cxa_get_globals",
            ]
            .map(|name| libc::dlsym(image.as_ptr(), name.as_ptr()));
            Some(mem::transmute::<[*mut c_void; 4], Self>([get_globals, get_terminate, get_unexpected, only_in_llvm]))
        }
    }
}

pub struct Library {
    pub flavor: Flavor,
    get_globals: unsafe extern "C" fn() -> NonNull<Globals>,
    get_terminate: Option<HandlerGetter>,
    get_unexpected: Option<HandlerGetter>,
}

static LIBRARY: AtomicPtr<Library> = AtomicPtr::new(ptr::null_mut());

/// How many images had been loaded when the last search found no C++ library.
static LOADS_SEARCHED: AtomicU64 = AtomicU64::new(0);

impl Library {
    /// The library that an earlier [`Self::find`] found.
    pub fn known() -> Option<&'static Self> {
        // ORDERING: Acquire pairs with the exchange in `adopt`, which publishes the fields.
        // SAFETY: the pointer is null or leaked.
        unsafe { LIBRARY.load(Acquire).as_ref() }
    }

    /// The first C++ library that the process loaded.
    pub fn find() -> Option<&'static Self> {
        Self::known().or_else(|| Self::adopt(LINKED)).or_else(Self::search_new_images)
    }

    fn search_new_images() -> Option<&'static Self> {
        // ORDERING: Relaxed here and below; a stale count only repeats a search.
        let searched = LOADS_SEARCHED.load(Relaxed);
        let loads = image::loads_so_far();
        if loads == searched {
            return None;
        }
        let path = Image::find_map(|image| CString::new(is_cxx_library(&image).then(|| image.path.bytes())?).ok());
        // `dlopen` waits for other threads' constructors, which may be waiting for the stripe.
        if path.is_some() && memory::is_under_a_stripe() {
            return None;
        }
        let found = path.and_then(|path| Symbols::load(&path)).and_then(Self::adopt);
        if found.is_none() {
            LOADS_SEARCHED.store(loads, Relaxed);
        }
        found
    }

    fn adopt(symbols: Symbols) -> Option<&'static Self> {
        let get_globals = symbols.get_globals?;
        // When both libraries are loaded, the one that comes first serves everybody.
        let is_llvm = symbols.only_in_llvm.is_some_and(|marker| {
            Image::at(marker.addr().get()).is_some_and(|image| image.contains(get_globals as usize))
        });
        let flavor = if is_llvm { Flavor::Llvm } else { Flavor::Gnu };
        let Symbols { get_terminate, get_unexpected, .. } = symbols;
        let library = Box::into_raw(Box::new(Self { flavor, get_globals, get_terminate, get_unexpected }));
        // ORDERING: Release for `known`; Acquire to read the library of a thread that was faster.
        if LIBRARY.compare_exchange(ptr::null_mut(), library, AcqRel, Acquire).is_err() {
            // SAFETY: the box was made above and has not been shared.
            drop(unsafe { Box::from_raw(library) });
        }
        Self::known()
    }

    /// The calling thread's state, which `Cell` keeps from leaving the thread.
    pub fn globals(&self) -> &Globals {
        // SAFETY: the function takes nothing and returns memory that lives as long as the thread.
        unsafe { (self.get_globals)().as_ref() }
    }

    pub fn terminate_handler(&self) -> Option<TerminateHandler> {
        // SAFETY: `std::get_terminate` takes nothing and never returns null.
        self.get_terminate.map(|get| unsafe { get() })
    }

    /// What runs when an exception breaks a specification.
    pub fn unexpected_handler(&self) -> Option<TerminateHandler> {
        // SAFETY: `std::get_unexpected` takes nothing and never returns null.
        self.get_unexpected.map(|get| unsafe { get() })
    }
}

fn is_cxx_library(image: &Image) -> bool {
    let name = image.file_name();
    // Some builds of libc++ have libc++abi inside; the others depend on it.
    name.starts_with(b"libstdc++") || name.starts_with(b"libc++")
}

/// `__cxa_eh_globals`.
#[repr(C)]
pub struct Globals {
    /// The innermost exception in a handler. For a foreign one, where its record would start.
    pub caught: Cell<*mut c_void>,
    /// `std::uncaught_exceptions()`.
    pub in_flight: Cell<c_uint>,
}
