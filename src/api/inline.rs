//! Lets an image's own copy of the fast paths, from `arch/<cpu>/inline.s`, use the runtime's data.

use crate::arch::machine;
use crate::compat::block_classes;
use crate::dispatch::cache::Bucket;
use crate::memory::heap::{self, Bounds, Slab};
use crate::memory::{count, hand_off};
use crate::model::Flags;
use crate::model::class::RawClass;
use crate::model::object::TAG_MASK;
use crate::model::record::CacheHeader;
use crate::startup;
use crate::sys::image::Image;
use crate::sys::thread::{self, PoolState, Thread};
use memoffset::offset_of;
use std::ffi::c_void;
use std::sync::atomic::{AtomicU8, AtomicUsize};

const POOL: usize = offset_of!(Thread, pool);

const fn exponent(power_of_two: usize) -> u32 {
    assert!(power_of_two.is_power_of_two());
    power_of_two.ilog2()
}

macro_rules! layout {
    ($($name:ident = $number:literal => $actual:expr,)*) => {
        const LAYOUT: &[isize] = &[$($number),*];
        $(const _: () = assert!(
            $number == $actual as isize,
            concat!("packaging/inline/layout.rs has the wrong `", stringify!($name), "`"),
        );)*
    };
}

include!("../../packaging/inline/layout.rs");

/// The image's own words, in `packaging/inline/links.s`.
#[repr(C)]
pub struct Links {
    /// A receiver with any of these bits goes to the library.
    slow_bits: usize,
    /// So does an instance of this class, which is too short to have a cache.
    short_class: *mut RawClass,
    heap: &'static Bounds,
    /// Where the [`Thread`] is, from the thread pointer.
    thread: isize,
    verdicts: *const AtomicUsize,
    is_alone: &'static AtomicU8,
}

/// Fills in `links` if the image was built for this layout, and uses this runtime. A plug-in may not:
/// its host's runtime comes first in the lookup, and `registrar` is then that one's `sel_registerName`.
///
/// # Safety
/// `layout` has `length` words. If they are this runtime's, `links` is writable, and no other thread
/// is running the image's code.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __objc_load_inline(
    layout: *const isize,
    length: usize,
    links: *mut Links,
    registrar: *const c_void,
) {
    let is_ours = |address| Image::at(LAYOUT.as_ptr().addr()).is_some_and(|runtime| runtime.contains(address));
    // SAFETY: the caller's promise.
    if unsafe { std::slice::from_raw_parts(layout, length) } != LAYOUT || !is_ours(registrar.addr()) {
        return;
    }
    startup::start();
    let filled = Links {
        slow_bits: TAG_MASK,
        short_class: block_classes::interposed(),
        heap: &heap::BOUNDS,
        thread: machine::thread_state_offset(),
        verdicts: hand_off::VERDICTS.as_ptr(),
        is_alone: thread::alone_flag(),
    };
    // SAFETY: the caller's promise.
    unsafe { links.write(filled) };
}
