//! The executable and the shared libraries that hold metadata.
//!
//! Everything here but the tests of an address takes the dynamic loader's locks, so never call it
//! under one of ours: images register while the loader holds them.

use super::Text;
use super::lock::{Mutex, Rank};
use std::ffi::{c_int, c_void};
use std::ops::Range;

#[derive(Clone)]
pub struct Image {
    span: Range<usize>,
    /// The segments before the first writable one.
    constant: Range<usize>,
    pub path: Text<'static>,
    is_executable: bool,
}

/// Images that have registered metadata, oldest first.
pub static PINNED: Mutex<Vec<Image>> = Mutex::new(Rank::Leaf, Vec::new());

impl Image {
    pub fn contains(&self, address: usize) -> bool {
        self.span.contains(&address)
    }

    pub fn is_constant(&self, address: usize) -> bool {
        self.constant.contains(&address)
    }

    /// The image mapped at `address`. Its path lives until it is unloaded.
    pub fn at(address: usize) -> Option<Self> {
        struct Search(usize, Option<Image>);

        unsafe extern "C" fn visit(info: *mut libc::dl_phdr_info, _size: usize, search: *mut c_void) -> c_int {
            // SAFETY: the loader passes a description of one image, and `at` passed its `Search`.
            let (info, search) = unsafe { (&*info, &mut *search.cast::<Search>()) };
            // SAFETY: the loader's own description of the image.
            search.1 = unsafe { Image::described_by(info) }.filter(|image| image.contains(search.0));
            search.1.is_some().into()
        }

        let mut search = Search(address, None);
        // SAFETY: `visit` gets the `Search` that it expects.
        unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
        search.1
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

    unsafe fn described_by(info: &libc::dl_phdr_info) -> Option<Self> {
        // SAFETY: the loader gives `dlpi_phnum` program headers and a name, empty for the
        // executable, whose path the kernel left in the auxiliary vector.
        let (headers, name, executable) = unsafe {
            (
                std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into()),
                Text::from_ptr(info.dlpi_name).filter(|name| name.first_byte() != 0),
                Text::from_ptr(libc::getauxval(libc::AT_EXECFN) as _),
            )
        };
        let mut segments = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
        let first_writable = segments.clone().find(|header| header.p_flags & libc::PF_W != 0);
        let (first, last) = (segments.clone().next()?, segments.next_back()?);
        let address = |offset: u64| info.dlpi_addr.wrapping_add(offset) as usize;
        let span = address(first.p_vaddr)..address(last.p_vaddr + last.p_memsz);
        let constant = span.start..first_writable.map_or(span.end, |header| address(header.p_vaddr));
        Some(Self { span, constant, path: name.or(executable)?, is_executable: name.is_none() })
    }

    /// Like [`Self::at`], and keeps the image mapped even after `dlclose`.
    pub fn pin(address: usize) -> Option<Self> {
        if let Some(known) = PINNED.lock().iter().rfind(|image| image.contains(address)) {
            return Some(known.clone());
        }
        let image = Self::at(address)?;
        if !image.is_executable {
            // SAFETY: the path is a C string, and with RTLD_NOLOAD nothing new is loaded.
            unsafe { libc::dlopen(image.path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE) };
        }
        PINNED.lock().push(image.clone());
        Some(image)
    }
}

pub const NO_IMAGE: Text<'static> = Text::new(c"memory allocated at run time");

/// The path of the image at `address`, for a message.
pub fn describe(address: usize) -> Text<'static> {
    Image::at(address).map_or(NO_IMAGE, |image| image.path)
}
