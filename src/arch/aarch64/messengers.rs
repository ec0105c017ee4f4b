//! The messengers for aarch64, whose code is in `messengers.s`.

use crate::dispatch::ReturnKind;
use crate::dispatch::cache::Bucket;
use crate::dispatch::messenger;
use crate::model::class::RawClass;
use crate::model::record::CacheHeader;
use crate::model::{Imp, Method, object};
use memoffset::offset_of;
use std::arch::global_asm;

/// Every CPU has the same argument registers, so there is nothing to detect.
pub fn start() {}

const _: () = assert!(offset_of!(Bucket, key) == 0, "`ldar` takes no offset");

global_asm!(
    ".hidden {miss}, {tagged_classes}",
    include_str!("probe.s"),
    include_str!("messengers.s"),
    superclass = const offset_of!(RawClass, superclass),
    cache = const offset_of!(RawClass, cache),
    mask = const offset_of!(CacheHeader, mask) as isize - size_of::<CacheHeader>() as isize,
    imp = const offset_of!(Bucket, imp),
    bucket_size = const size_of::<Bucket>(),
    method_name = const offset_of!(Method, name),
    tag_mask = const object::TAG_MASK,
    plain = const messenger::PLAIN,
    stret = const messenger::STRET,
    to_super = const messenger::SUPER,
    above = const messenger::ABOVE,
    forward = const messenger::FORWARD,
    miss = sym messenger::miss,
    tagged_classes = sym object::TAGGED_CLASSES,
);

unsafe extern "C" {
    fn objc_return_zero();
    fn _objc_msgForward();
    fn _objc_msgForward_stret();
}

/// A pointer to the result has a register of its own.
pub fn moves_arguments(_result: ReturnKind) -> bool {
    false
}

/// Returns zero in registers, and leaves a result in memory as it is.
#[inline]
pub fn zero_imp(_result: ReturnKind) -> Imp {
    any_zero_imp()
}

/// Like [`zero_imp`], for a caller that may expect any result.
#[inline]
pub fn any_zero_imp() -> Imp {
    Imp::of(objc_return_zero as _)
}

pub fn forwarder(result: ReturnKind) -> Imp {
    if matches!(result, ReturnKind::Memory) { Imp::of(_objc_msgForward_stret as _) } else { any_forwarder() }
}

/// Forwards for a caller that may expect any result.
pub fn any_forwarder() -> Imp {
    Imp::of(_objc_msgForward as _)
}
