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
    COPY = c"copy",
    COPY_WITH_ZONE = c"copyWithZone:",
    MUTABLE_COPY = c"mutableCopy",
    MUTABLE_COPY_WITH_ZONE = c"mutableCopyWithZone:",
    CXX_CONSTRUCT = c".cxx_construct",
    CXX_DESTRUCT = c".cxx_destruct",
    LOAD = c"load",
    INITIALIZE = c"initialize",
    RESOLVE_INSTANCE_METHOD = c"resolveInstanceMethod:",
    RESOLVE_CLASS_METHOD = c"resolveClassMethod:",
    FORWARDING_TARGET = c"forwardingTargetForSelector:",
    DOES_NOT_RECOGNIZE = c"doesNotRecognizeSelector:",
    ADD_OBJECT = c"addObject:",
    LOG_ZOMBIE = c"logZombie:",
    BOX_FOREIGN_EXCEPTION = c"exceptionWithForeignException:",
    RETHROW = c"rethrow",
    COUNTING_MARKER = c"_ARCCompliantRetainRelease",
    ALLOCATION_MARKER = c"_TrivialAllocInit",
    WEAK_MARKER = c"_allowsPlainWeakReferences",
    POOL_MARKER = c"_ARCCompatibleAutoreleasePool",
    POOL_WARNING_MARKER = c"_warnsWithoutPool",
}

#[inline]
pub(super) fn index_of(key: usize) -> Option<usize> {
    let offset = key.wrapping_sub(NAMES.as_ptr().addr());
    (offset < size_of_val(&NAMES)).then(|| offset / size_of::<Name>())
}

/// A set of the selectors above.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct KnownSet(u32);

const _: () = assert!(Index::Count as u32 <= u32::BITS);

impl KnownSet {
    /// Ignores any other selector. Takes a canonical one, so that it need not be read.
    #[inline]
    pub fn insert(&mut self, canonical: Sel) {
        if let Some(index) = index_of(canonical.address()) {
            self.0 |= 1 << index;
        }
    }

    #[inline]
    pub fn contains(self, canonical: Sel) -> bool {
        index_of(canonical.address()).is_some_and(|index| self.0 & (1 << index) != 0)
    }
}
