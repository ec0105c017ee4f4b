//! A class as compiled code and the assembly see it: five words, left where the compiler put them.

use super::record::{CacheHeader, ClassRecord, ClassState};
use super::{Flags, Object, Runtime, registry};
use crate::sys::Text;
use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::ffi::c_char;
use std::ptr::{self, NonNull, null_mut};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::{fmt, iter};

/// What all five compiler formats have room for.
#[repr(C)]
pub struct RawClass {
    pub isa: AtomicPtr<RawClass>,
    pub superclass: AtomicPtr<RawClass>,
    pub name: AtomicPtr<c_char>,
    /// The first bucket of the method cache, with a [`CacheHeader`] before it. Null until the
    /// class is registered.
    pub cache: AtomicPtr<()>,
    pub flags: AtomicU64,
}

describe!(class {
    superclass: offset_of!(RawClass, superclass),
    name: offset_of!(RawClass, name),
    cache: offset_of!(RawClass, cache),
    flags: offset_of!(RawClass, flags),
});

/// A class that the runtime itself defines. Non-PIE programs copy these, so the size is fixed.
#[repr(C)]
pub struct OwnClass {
    raw: RawClass,
    _unused: [usize; 12],
}

const _: () = assert!(size_of::<OwnClass>() == 136);

impl OwnClass {
    pub const fn new(metaclass: *const OwnClass) -> Self {
        let raw = RawClass {
            isa: AtomicPtr::new(metaclass.cast_mut().cast()),
            superclass: AtomicPtr::new(null_mut()),
            name: AtomicPtr::new(null_mut()),
            cache: AtomicPtr::new(null_mut()),
            flags: AtomicU64::new(0),
        };
        Self { raw, _unused: [0; 12] }
    }

    #[inline(always)]
    pub const fn class(&'static self) -> ClassRef {
        ClassRef(NonNull::from_ref(self).cast())
    }
}

/// A class or metaclass. `Option<ClassRef>` has the ABI of `Class`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct ClassRef(NonNull<RawClass>);

// SAFETY: every field is atomic or behind the runtime lock.
unsafe impl Send for ClassRef {}
// SAFETY: as for `Send`.
unsafe impl Sync for ClassRef {}

impl ClassRef {
    /// # Safety
    /// `pointer` is null or a class that outlives the handle.
    #[inline(always)]
    pub unsafe fn from_ptr(pointer: *mut RawClass) -> Option<Self> {
        NonNull::new(pointer).map(Self)
    }

    #[inline(always)]
    pub const fn as_ptr(self) -> *mut RawClass {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn as_object(self) -> Object {
        // SAFETY: a class is an object.
        unsafe { Object::new(self.0.cast()) }
    }

    #[inline(always)]
    pub fn raw(self) -> &'static RawClass {
        // SAFETY: a class lives until the program disposes of it, and then may not be used.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn flags(self) -> Flags {
        // ORDERING: Acquire pairs with `update_flags`, so that a shortcut that sees INITIALIZED
        // also sees what `+initialize` wrote.
        Flags(self.raw().flags.load(Acquire))
    }

    #[inline(always)]
    pub fn is(self, any_of: Flags) -> bool {
        self.flags().any(any_of)
    }

    pub fn update_flags(self, change: impl Fn(Flags) -> Flags) {
        let update = |old| Some(change(Flags(old)).with_derived().0).filter(|&new| new != old);
        // ORDERING: the release half pairs with `flags`. Failure only means that nothing changed.
        let _ = self.raw().flags.fetch_update(AcqRel, Acquire, update);
    }

    #[inline]
    pub fn set(self, flag: Flags) {
        if self.flags().0 & flag.0 != flag.0 {
            self.update_flags(|flags| flags | flag);
        }
    }

    #[inline]
    pub fn is_registered(self) -> bool {
        !self.cache().is_null()
    }

    #[inline(always)]
    pub fn cache(self) -> *mut () {
        // ORDERING: Acquire pairs with the Release in `attach` and in the cache's `grow`.
        self.raw().cache.load(Acquire)
    }

    /// Stops the program if the class has not been registered.
    #[inline]
    pub fn record(self) -> &'static ClassRecord {
        let buckets = self.cache();
        if buckets.is_null() {
            registry::stop_at_unregistered(self);
        }
        // SAFETY: every cache has a header before it, which names the record that lives as long
        // as the class does.
        unsafe { &*(*buckets.cast::<CacheHeader>().sub(1)).record }
    }

    /// Stops the program if the class has not been registered. Call it before taking the runtime
    /// lock, so that the message can say why.
    #[inline(always)]
    pub fn registered(self) -> Self {
        self.record();
        self
    }

    /// Makes the class usable: from here on other threads may send to it.
    pub fn attach(self, record: &'static ClassRecord, name: Text<'static>, flags: Flags) {
        self.rename(name);
        self.raw().flags.store(flags.with_derived().0, Relaxed);
        // ORDERING: Release pairs with `cache`, and with the messengers' dependent loads.
        self.raw().cache.store(record.empty_cache(), Release);
    }

    pub fn state(self, runtime: &Runtime) -> &ClassState {
        self.record().state.get(runtime)
    }

    pub fn state_mut(self, runtime: &mut Runtime) -> &mut ClassState {
        self.record().state.get_mut(runtime)
    }

    /// Stops the program if the class has not been registered.
    pub fn name(self) -> Text<'static> {
        self.registered();
        // SAFETY: `rename` stored a lasting string. ORDERING: Acquire pairs with it.
        unsafe { Text::from_ptr(self.raw().name.load(Acquire)) }.expect("a registered class has a name")
    }

    pub fn rename(self, name: Text<'static>) {
        // ORDERING: Release pairs with `name`.
        self.raw().name.store(name.as_ptr().cast_mut(), Release);
    }

    /// For a metaclass, the root metaclass.
    #[inline(always)]
    pub fn metaclass(self) -> Self {
        // SAFETY: compilers link each class to its metaclass, and registering links the metaclass.
        Self(unsafe { NonNull::new_unchecked(self.raw().isa.load(Relaxed)) })
    }

    /// Of a registered class.
    #[inline(always)]
    pub fn superclass(self) -> Option<Self> {
        // SAFETY: registering made this word null or a class.
        // ORDERING: Acquire pairs with `set_superclass`.
        unsafe { Self::from_ptr(self.raw().superclass.load(Acquire)) }
    }

    pub fn set_superclass(self, superclass: Option<Self>) {
        // ORDERING: Release pairs with `superclass`.
        self.raw().superclass.store(superclass.map_or(ptr::null_mut(), Self::as_ptr), Release);
    }

    /// The class itself, then each superclass.
    #[inline]
    pub fn ancestry(self) -> impl Iterator<Item = Self> {
        iter::successors(Some(self), |class| class.superclass())
    }

    pub fn is_kind_of(self, other: Self) -> bool {
        self.ancestry().any(|class| class == other)
    }

    /// The first class in the ancestry that is not some object's private one.
    #[inline]
    pub fn visible(self) -> Self {
        if !self.is(Flags::HIDDEN) {
            return self;
        }
        crate::sys::cold_path();
        self.ancestry().find(|class| !class.is(Flags::HIDDEN)).unwrap_or(self)
    }

    #[inline(always)]
    pub fn instance_size(self) -> usize {
        self.flags().instance_size()
    }

    /// `+` or `-`, for a method of this class.
    pub fn sign(self) -> char {
        if self.is(Flags::META) { '+' } else { '-' }
    }
}

impl fmt::Display for ClassRef {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::RawClass;
    use memoffset::span_of;

    #[test]
    fn fields_lie_where_compilers_put_them() {
        assert_eq!(span_of!(RawClass, isa..=name), 0..24);
        assert_eq!(span_of!(RawClass, cache), 24..32);
        assert_eq!(span_of!(RawClass, flags), 32..40);
    }
}
