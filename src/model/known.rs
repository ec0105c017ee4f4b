//! The selectors that the runtime itself sends or looks for. Their addresses are fixed at link time.

use super::selector::{Name, Sel};
use crate::sys::Text;

macro_rules! known_selectors {
    ($($constant:ident = $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* Count }

        pub(super) static NAMES: [Name; Index::Count as usize] = [$(
            Name::new(Text::new($text), $text.count_bytes()),
        )*];

        $(pub const $constant: Sel = NAMES[Index::$constant as usize].selector();)*
    };
}

known_selectors! {
    RETAIN = c"retain",
    RELEASE = c"release",
    AUTORELEASE = c"autorelease",
    DEALLOC = c"dealloc",
    RETAIN_COUNT = c"retainCount",
    ALLOWS_WEAK_REFERENCE = c"allowsWeakReference",
    RETAIN_WEAK_REFERENCE = c"retainWeakReference",
    ALLOC = c"alloc",
    ALLOC_WITH_ZONE = c"allocWithZone:",
    INIT = c"init",
    NEW = c"new",
    CXX_CONSTRUCT = c".cxx_construct",
    CXX_DESTRUCT = c".cxx_destruct",
    LOAD = c"load",
    INITIALIZE = c"initialize",
    ADD_OBJECT = c"addObject:",
    LOG_ZOMBIE = c"logZombie:",
    COUNTING_MARKER = c"_ARCCompliantRetainRelease",
    ALLOCATION_MARKER = c"_TrivialAllocInit",
    WEAK_MARKER = c"_allowsPlainWeakReferences",
    POOL_MARKER = c"_ARCCompatibleAutoreleasePool",
    POOL_WARNING_MARKER = c"_warnsWithoutPool",

    // From here on they are only sent, and no `KnownSet` holds them.
    COPY = c"copy",
    COPY_WITH_ZONE = c"copyWithZone:",
    MUTABLE_COPY = c"mutableCopy",
    MUTABLE_COPY_WITH_ZONE = c"mutableCopyWithZone:",
    RESOLVE_INSTANCE_METHOD = c"resolveInstanceMethod:",
    RESOLVE_CLASS_METHOD = c"resolveClassMethod:",
    FORWARDING_TARGET = c"forwardingTargetForSelector:",
    DOES_NOT_RECOGNIZE = c"doesNotRecognizeSelector:",
    BOX_FOREIGN_EXCEPTION = c"exceptionWithForeignException:",
    RETHROW = c"rethrow",
    FREE = c"free",
    GCC_FORWARD = c"forward::",
    GCC_DOES_NOT_RECOGNIZE = c"doesNotRecognize:",
}

#[inline]
pub(super) fn index_of(key: usize) -> Option<usize> {
    let offset = key.wrapping_sub(NAMES.as_ptr().addr());
    (offset < size_of_val(&NAMES)).then(|| offset / size_of::<Name>())
}

/// A set of the selectors above that the runtime looks for among a class's methods.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct KnownSet(u32);

const FIRST_ONLY_SENT: usize = Index::COPY as usize;
const _: () = assert!(FIRST_ONLY_SENT <= u32::BITS as usize);

#[inline]
fn bit_of(canonical: Sel) -> u32 {
    index_of(canonical.address()).filter(|&index| index < FIRST_ONLY_SENT).map_or(0, |index| 1 << index)
}

impl KnownSet {
    /// Ignores any other selector. Takes a canonical one, so that it need not be read.
    #[inline]
    pub fn insert(&mut self, canonical: Sel) {
        self.0 |= bit_of(canonical);
    }

    #[inline]
    pub fn contains(self, canonical: Sel) -> bool {
        self.0 & bit_of(canonical) != 0
    }
}
