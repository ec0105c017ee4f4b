//! The messengers for x86_64, whose code is in `messengers.s`.

use crate::dispatch::ReturnKind;
use crate::dispatch::cache::Bucket;
use crate::dispatch::messenger;
use crate::model::class::RawClass;
use crate::model::record::CacheHeader;
use crate::model::{Imp, Method, object};
use memoffset::offset_of;
use std::arch::x86_64::__cpuid_count;
use std::arch::{global_asm, is_x86_feature_detected};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

const SSE: u8 = 0;
const AVX: u8 = 1;
const AVX512: u8 = 2;

/// The widest registers that arguments can be in. ORDERING: set before any class is registered.
static VECTOR_SUPPORT: AtomicU8 = AtomicU8::new(SSE);

pub fn start() {
    let reports_state_in_use = || __cpuid_count(0xd, 1).eax & 4 != 0;
    if is_x86_feature_detected!("avx512f") && reports_state_in_use() {
        VECTOR_SUPPORT.store(AVX512, Relaxed);
    } else if is_x86_feature_detected!("avx") {
        VECTOR_SUPPORT.store(AVX, Relaxed);
    }
}

global_asm!(
    ".hidden {miss}, {tagged_classes}, {vector_support}",
    include_str!("probe.s"),
    include_str!("messengers.s"),
    superclass = const offset_of!(RawClass, superclass),
    cache = const offset_of!(RawClass, cache),
    mask = const offset_of!(CacheHeader, mask) as isize - size_of::<CacheHeader>() as isize,
    key = const offset_of!(Bucket, key),
    imp = const offset_of!(Bucket, imp),
    bucket_size = const size_of::<Bucket>(),
    method_name = const offset_of!(Method, name),
    tag_mask = const object::TAG_MASK,
    plain = const messenger::PLAIN,
    stret = const messenger::STRET,
    fpret = const messenger::FPRET,
    fp2ret = const messenger::FP2RET,
    result_kind = const messenger::RESULT_KIND,
    to_super = const messenger::SUPER,
    above = const messenger::ABOVE,
    forward = const messenger::FORWARD,
    sse = const SSE,
    avx = const AVX,
    miss = sym messenger::miss,
    tagged_classes = sym object::TAGGED_CLASSES,
    vector_support = sym VECTOR_SUPPORT,
);

unsafe extern "C" {
    fn objc_return_zero();
    fn objc_return_zero_x87();
    fn objc_return_zero_x87_pair();
    fn objc_return_untouched();
    fn objc_return_nothing();
    fn _objc_msgForward();
    fn _objc_msgForward_stret();
}

/// Whether a pointer to the result comes before the receiver.
pub fn moves_arguments(result: ReturnKind) -> bool {
    matches!(result, ReturnKind::Memory)
}

/// Returns zero in registers, and leaves a result in memory as it is.
#[inline]
pub fn zero_imp(result: ReturnKind) -> Imp {
    Imp::of(match result {
        ReturnKind::Registers => objc_return_zero as _,
        ReturnKind::X87 => objc_return_zero_x87 as _,
        ReturnKind::X87Pair => objc_return_zero_x87_pair as _,
        ReturnKind::Memory => objc_return_untouched as _,
    })
}

/// Like [`zero_imp`], for a caller that may expect any result. It leaves the x87 stack alone.
#[inline]
pub fn any_zero_imp() -> Imp {
    Imp::of(objc_return_nothing as _)
}

pub fn forwarder(result: ReturnKind) -> Imp {
    if moves_arguments(result) { Imp::of(_objc_msgForward_stret as _) } else { any_forwarder() }
}

/// Forwards for a caller that may expect any result.
pub fn any_forwarder() -> Imp {
    Imp::of(_objc_msgForward as _)
}
