//! The word at +32 of every class: what the fast paths need to know about it.
//!
//! Before a class is registered that word holds a small number or a pointer. So the bits that a
//! fast path tests are the top ones, which are clear until then. Bits 16 to 47 are the instance size.

use super::events;
use crate::sys::tsan;
use std::ops::BitOr;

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
    /// Some instance has had weak references that its count word does not show. Never cleared.
    pub const MAY_HAVE_WEAK_REFERENCES: Self = Self(1 << 13);
    /// Made by `objc_allocateClassPair` and not yet registered.
    pub const UNDER_CONSTRUCTION: Self = Self(1 << 14);
    /// Made at run time, so it can be freed.
    pub const DISPOSABLE: Self = Self(1 << 15);

    pub const META: Self = Self(1 << 48);
    /// The private class of one object.
    pub const HIDDEN: Self = Self(1 << 49);
    /// Instances are never counted: classes, protocols, constant strings and global blocks.
    pub const IMMORTAL: Self = Self(1 << 50);
    pub const STACK_BLOCK: Self = Self(1 << 51);
    pub const HEAP_BLOCK: Self = Self(1 << 52);

    // The rest follow from those above; see `with_derived`.
    /// Instances have a count word, and the runtime may change it without sending a message.
    pub const COUNTED: Self = Self(1 << 56);
    pub const FAST_COUNT: Self = Self(1 << 57);
    pub const FAST_AUTORELEASE: Self = Self(1 << 58);
    /// On a metaclass: `objc_alloc` may create the instance itself.
    pub const FAST_ALLOC: Self = Self(1 << 59);
    pub const FAST_INIT: Self = Self(1 << 60);
    /// An instance's only owner can end it with no atomic instruction, and need tell nobody.
    pub const FAST_LAST_RELEASE: Self = Self(1 << 62);

    const DERIVED: Self = Self(0xff << 56);
    const SIZE_SHIFT: u32 = 16;

    #[inline(always)]
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    #[must_use]
    pub fn with(self, flag: Self, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag.0 } else { self.0 & !flag.0 })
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
        let uncounted = Self::CUSTOM_RETAIN | Self::CUSTOM_RELEASE | Self::IMMORTAL | Self::STACK_BLOCK;
        let is_counted = self.any(Self::HEAP_BLOCK) || !self.any(uncounted);
        let is_watched = events::observer().is_some_and(|observer| observer.watches_counts());
        let unless = |custom: Self| self.any(Self::INITIALIZED) && !self.any(custom);
        // ThreadSanitizer learns from a real send that `+initialize` came before it.
        let skippable = |custom: Self| unless(custom) && !tsan::is_present();
        let ends_unseen = is_counted && !self.any(Self::MAY_HAVE_WEAK_REFERENCES) && !tsan::is_present();
        self.with(Self::DERIVED, false)
            .with(Self::COUNTED, is_counted)
            .with(Self::FAST_COUNT, is_counted && !is_watched && unless(Self::NONE))
            .with(Self::FAST_AUTORELEASE, unless(Self::CUSTOM_AUTORELEASE | Self::IMMORTAL | Self::STACK_BLOCK))
            .with(
                Self::FAST_ALLOC,
                self.any(Self::META) && skippable(Self::CUSTOM_ALLOC | Self::CUSTOM_ALLOC_WITH_ZONE),
            )
            .with(Self::FAST_INIT, skippable(Self::CUSTOM_INIT))
            .with(Self::FAST_LAST_RELEASE, ends_unseen)
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
