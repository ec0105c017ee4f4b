//! The executable and the shared libraries.
//!
//! Images register while the dynamic loader holds its main lock. [`Image::pin`] takes that lock, so
//! never call it under one of ours. Searches take only the lock on the loader's list, which is free
//! while constructors run.

mod dynamic;
mod pin;

pub use dynamic::{
    bound_to_symbols, exported_with_prefix, has_note, has_soname, is_needed, needed_names, needs, refers_to,
};
pub use pin::PINNED;

use super::lock::RawLock;
use super::{Finally, Text};
use std::ffi::{c_int, c_void};
use std::ops::Range;

#[derive(Clone)]
pub struct Image {
    pub span: Range<usize>,
    /// The segments before the first writable one.
    constant: Range<usize>,
    pub path: Text<'static>,
    pub is_executable: bool,
    /// What the loader added to the addresses in the file.
    pub bias: usize,
}

impl Image {
    pub fn contains(&self, address: usize) -> bool {
        self.span.contains(&address)
    }

    pub fn is_constant(&self, address: usize) -> bool {
        self.constant.contains(&address)
    }

    pub fn file_name(&self) -> &[u8] {
        self.path.bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// The image mapped at `address`. Its path lives until it is unloaded.
    pub fn at(address: usize) -> Option<Self> {
        Self::find_map(|image| image.contains(address).then_some(image))
    }

    /// Shows the images to `test`, in load order, until it has an answer.
    pub fn find_map<T>(mut test: impl FnMut(Self) -> Option<T>) -> Option<T> {
        walk(|listing| test(Self::listed_as(listing)?))
    }

    /// # Safety
    /// `handle` came from `dlopen`.
    pub unsafe fn opened_as(handle: *mut c_void) -> Option<Self> {
        #[repr(C)]
        struct LinkMap {
            _base_and_name: [usize; 2],
            dynamic_section: usize,
        }

        let mut map: Option<&LinkMap> = None;
        // SAFETY: the caller's promise; this request stores a pointer to the image's `link_map`.
        unsafe { libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut map).cast()) };
        Self::at(map?.dynamic_section)
    }

    fn listed_as(listing: Listing<'_>) -> Option<Self> {
        // SAFETY: the loader gives a name, empty for the executable, whose path the kernel left in
        // the auxiliary vector.
        let (name, executable) = unsafe {
            (
                Text::from_ptr(listing.0.dlpi_name).filter(|name| name.first_byte() != 0),
                Text::from_ptr(libc::getauxval(libc::AT_EXECFN) as _),
            )
        };
        let span = listing.segments(libc::PF_R).reduce(|first, last| first.start..last.end)?;
        let constant = span.start..listing.segments(libc::PF_W).next().map_or(span.end, |writable| writable.start);
        let bias = listing.0.dlpi_addr as usize;
        Some(Self { span, constant, path: name.or(executable)?, is_executable: name.is_none(), bias })
    }
}

/// The dynamic loader's description of an image.
#[derive(Clone, Copy)]
struct Listing<'a>(&'a libc::dl_phdr_info);

impl<'a> Listing<'a> {
    fn headers(self) -> &'a [libc::Elf64_Phdr] {
        // SAFETY: the loader gives that many program headers.
        unsafe { std::slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) }
    }

    /// Those that allow `access`, lowest first.
    fn segments(self, access: u32) -> impl Iterator<Item = Range<usize>> {
        let chosen =
            self.headers().iter().filter(move |each| each.p_type == libc::PT_LOAD && each.p_flags & access != 0);
        chosen.map(move |header| {
            let start = self.0.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
            start..start + header.p_memsz as usize
        })
    }
}

/// Each thread in [`walk`] holds one of these, for `fork` to wait on: glibc would leave the child's list
/// of images locked for good. There are many because the thread that has that list, in a callback of
/// the program's own, may itself need one while others wait for it.
pub static WALKERS: [RawLock; 64] = [const { RawLock::new() }; _];

fn walk<T>(mut test: impl FnMut(Listing<'_>) -> Option<T>) -> Option<T> {
    type Visitor<'a> = &'a mut dyn FnMut(Listing<'_>) -> bool;

    unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _size: usize, visitor: *mut c_void) -> c_int {
        // SAFETY: the loader passes a description of one image, and the visitor given below.
        unsafe { (*visitor.cast::<Visitor<'_>>())(Listing(&*info)).into() }
    }

    let lock = WALKERS.iter().find(|lock| lock.try_acquire()).unwrap_or_else(|| {
        WALKERS[0].acquire();
        &WALKERS[0]
    });
    // SAFETY: this thread has just acquired it.
    let _leave = Finally(|| unsafe { lock.release() });
    let mut answer = None;
    let mut visitor: Visitor<'_> = &mut |listing| {
        answer = test(listing);
        answer.is_some()
    };
    // SAFETY: `visit` gets the visitor that it expects.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut visitor).cast()) };
    answer
}

/// How many images the process has loaded so far, those since unloaded included.
pub fn loads_so_far() -> u64 {
    walk(|listing| Some(listing.0.dlpi_adds)).unwrap_or(0)
}

/// The word at `address`, if an image holds it.
pub fn read_word(address: usize) -> Option<usize> {
    let last = address.checked_add(size_of::<usize>() - 1)?;
    walk(|listing| {
        listing.segments(libc::PF_R).find(|segment| segment.contains(&address) && segment.contains(&last))?;
        // SAFETY: all its bytes are in a readable segment, which stays mapped during the walk.
        Some(unsafe { std::ptr::with_exposed_provenance::<usize>(address).read_unaligned() })
    })
}

pub const NO_IMAGE: Text<'static> = Text::new(c"memory allocated at run time");

/// The path of the image at `address`, for a message.
pub fn describe(address: usize) -> Text<'static> {
    Image::at(address).map_or(NO_IMAGE, |image| image.path)
}
