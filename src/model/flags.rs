//! The word at +32 of every class: what the fast paths need to know about it.
//!
//! Before a class is registered that word holds a small number or a pointer. So the bits that a
//! fast path tests are the top ones, which are clear until then. Bits 16 to 47 are the instance size.

use super::events;
use crate::sys::debugger::describe;
use crate::sys::tsan;
use std::ops::BitOr;

/// How a class's instances are counted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// It has no `-retain` or `-release`, so the runtime counts every instance.
    Runtime,
    /// It has them beside `-_ARCCompliantRetainRelease`. The runtime skips them for the instances
    /// that it allocated, and for no other: Debian's Foundation has the marker and a count of its own.
    Marked,
    /// It overrides one, and gets real messages.
    Custom,
    /// The runtime counts those that it copied to the heap, whatever methods the class has.
    HeapBlock,
    StackBlock,
    /// Classes, protocols and global blocks.
    Immortal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flags(pub(super) u64);

impl Flags {
    pub const NONE: Self = Self(0);

    // Methods that the runtime may not skip, because a class without the marker implements them.
    pub const CUSTOM_RETAIN: Self = Self(1 << 0);
    pub const CUSTOM_RELEASE: Self = Self(1 << 1);
    pub const CUSTOM_ALLOC: Self = Self(1 << 2);
    pub const CUSTOM_ALLOC_WITH_ZONE: Self = Self(1 << 3);
    pub const CUSTOM_INIT: Self = Self(1 << 4);
    pub const CUSTOM_AUTORELEASE: Self = Self(1 << 5);
    /// `+initialize` has returned, though a superclass's may still be running.
    pub const RAN_INITIALIZE: Self = Self(1 << 6);
    /// This class, or one below it, has something in its cache.
    pub const WARM: Self = Self(1 << 7);
    /// This class and its superclasses have finished `+initialize`. Compiled code tests this bit.
    pub const INITIALIZED: Self = Self(0x100);
    pub const HAS_CXX_CONSTRUCT: Self = Self(1 << 9);
    pub const HAS_CXX_DESTRUCT: Self = Self(1 << 10);
    /// Instances need more than the usual alignment.
    pub const OVERALIGNED: Self = Self(1 << 11);
    /// Some instance has had associations. Never cleared.
    pub const MAY_HAVE_ASSOCIATIONS: Self = Self(1 << 12);
    /// Some instance that counts for itself has had a weak reference. Never cleared.
    pub const WATCHED_DEALLOC: Self = Self(1 << 13);
    /// Made by `objc_allocateClassPair` and not yet registered.
    pub const UNDER_CONSTRUCTION: Self = Self(1 << 14);
    /// Made at run time, so it can be freed.
    pub const DISPOSABLE: Self = Self(1 << 15);

    pub const META: Self = Self(1 << 48);
    /// The private class of one object.
    pub const HIDDEN: Self = Self(1 << 49);
    /// Some instances are string literals; see `literals`.
    pub const HAS_LITERALS: Self = Self(1 << 53);
    /// The compiler's class for literals, which it does not always list.
    pub const LITERAL_CLASS: Self = Self(1 << 54);
    /// Written for GCC's runtime, whose instances are `malloc` memory that the program may free.
    pub const PLAIN_MALLOC: Self = Self(1 << 55);
    pub const CUSTOM_ALLOWS_WEAK: Self = Self(1 << 56);
    pub const CUSTOM_RETAIN_WEAK: Self = Self(1 << 57);

    // The rest follow from those above; see `with_derived`. The first three are about instances on
    // the runtime's heap.
    pub const FAST_COUNT: Self = Self(1 << 58);
    pub const FAST_WEAK: Self = Self(1 << 59);
    pub const FAST_AUTORELEASE: Self = Self(1 << 60);
    /// On a metaclass: `objc_alloc` may create the instance itself.
    pub const FAST_ALLOC: Self = Self(1 << 61);
    pub const FAST_INIT: Self = Self(1 << 62);

    const COUNTING_SHIFT: u32 = 50;
    const SIZE_SHIFT: u32 = 16;

    #[inline(always)]
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    /// The position of a single flag.
    pub const fn bit(self) -> u32 {
        self.0.trailing_zeros()
    }

    #[must_use]
    pub fn with(self, flag: Self, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag.0 } else { self.0 & !flag.0 })
    }

    #[inline(always)]
    pub fn counting(self) -> Counting {
        match self.0 >> Self::COUNTING_SHIFT & 7 {
            0 => Counting::Runtime,
            1 => Counting::Marked,
            2 => Counting::Custom,
            3 => Counting::HeapBlock,
            4 => Counting::StackBlock,
            _ => Counting::Immortal,
        }
    }

    #[must_use]
    pub fn with_counting(self, counting: Counting) -> Self {
        Self(self.0 & !(7 << Self::COUNTING_SHIFT) | (counting as u64) << Self::COUNTING_SHIFT)
    }

    #[inline(always)]
    pub fn instance_size(self) -> usize {
        (self.0 >> Self::SIZE_SHIFT) as u32 as usize
    }

    #[must_use]
    pub fn with_instance_size(self, size: u32) -> Self {
        Self(self.0 & !(u64::from(u32::MAX) << Self::SIZE_SHIFT) | u64::from(size) << Self::SIZE_SHIFT)
    }

    /// A shortcut stands for a message, so none is taken before `+initialize` has finished.
    pub(super) fn with_derived(self) -> Self {
        let is_counted = match self.counting() {
            Counting::Runtime | Counting::Marked | Counting::HeapBlock => true,
            Counting::Custom | Counting::StackBlock | Counting::Immortal => false,
        };
        let is_watched = events::observer().is_some_and(|observer| observer.watches_counts());
        let is_followed = events::observer().is_some_and(|observer| observer.watches_every_owner());
        let unless = |custom: Self| self.any(Self::INITIALIZED) && !self.any(custom);
        // ThreadSanitizer learns from a real send that `+initialize` came before it.
        let skippable = |custom: Self| unless(custom) && !tsan::is_present();
        self.with(Self::FAST_COUNT, is_counted && !is_watched && unless(Self::NONE))
            .with(
                Self::FAST_WEAK,
                is_counted && !is_followed && unless(Self::CUSTOM_ALLOWS_WEAK | Self::CUSTOM_RETAIN_WEAK),
            )
            .with(
                Self::FAST_AUTORELEASE,
                self.counting() != Counting::Immortal && !is_followed && unless(Self::CUSTOM_AUTORELEASE),
            )
            .with(
                Self::FAST_ALLOC,
                self.any(Self::META) && skippable(Self::CUSTOM_ALLOC | Self::CUSTOM_ALLOC_WITH_ZONE),
            )
            .with(Self::FAST_INIT, skippable(Self::CUSTOM_INIT))
    }
}

describe!(flags { meta: Flags::META.0, hidden: Flags::HIDDEN.0 });

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
