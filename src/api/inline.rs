//! Lets an image's own copy of the fast paths, from `arch/<cpu>/inline.s`, use the runtime's data.

use super::c_types::Class;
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
use std::ffi::c_char;
use std::ptr;
use std::sync::atomic::Ordering::{Relaxed, Release};
use std::sync::atomic::{AtomicIsize, AtomicPtr, AtomicU8, AtomicUsize};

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
    slow_bits: AtomicUsize,
    /// So does an instance of this class, which is too short to have a cache.
    short_class: AtomicPtr<RawClass>,
    heap: AtomicPtr<Bounds>,
    /// Where the [`Thread`] is, from the thread pointer.
    thread: AtomicIsize,
    verdicts: AtomicPtr<AtomicUsize>,
    is_alone: AtomicPtr<AtomicU8>,
}

/// Fills in `links` if the image was built for this layout, and uses this runtime. A plug-in may not,
/// since its host's runtime comes first in the lookup. `class_name` is the `class_getName` that the image
/// calls, and every runtime's answers Nil with a string of its own.
///
/// # Safety
/// `layout` has `length` words. If they are this runtime's, `links` is the image's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn __objc_load_inline(
    layout: *const isize,
    length: usize,
    links: *const Links,
    class_name: extern "C" fn(Class) -> *const c_char,
) {
    let is_ours = |address| Image::at(LAYOUT.as_ptr().addr()).is_some_and(|runtime| runtime.contains(address));
    // SAFETY: the caller's promise.
    if unsafe { std::slice::from_raw_parts(layout, length) } != LAYOUT || !is_ours(class_name(None).addr()) {
        return;
    }
    startup::start();
    // SAFETY: the caller's promise.
    let links = unsafe { &*links };
    // ORDERING: another thread may be running the image's code already. Each of the last three words
    // switches on paths that use the words before it; `inline.s` has the loads.
    links.short_class.store(block_classes::interposed(), Relaxed);
    links.verdicts.store(hand_off::VERDICTS.as_ptr().cast_mut(), Relaxed);
    links.is_alone.store(ptr::from_ref(thread::alone_flag()).cast_mut(), Relaxed);
    links.thread.store(machine::thread_state_offset(), Release);
    links.heap.store(ptr::from_ref(&heap::BOUNDS).cast_mut(), Release);
    links.slow_bits.store(TAG_MASK, Release);
}
