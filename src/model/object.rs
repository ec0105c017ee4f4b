//! Objects: anything whose first word is a class, and tagged pointers.

use super::class::RawClass;
use super::{ClassRef, Flags};
use crate::compat::block_classes;
use crate::sys::cold_path;
use crate::sys::debugger::describe;
use crate::sys::fatal;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// A pointer with any of these bits set holds its value itself.
pub const TAG_MASK: usize = 7;

/// The class of each tag. The messengers read it too.
pub static TAGGED_CLASSES: [AtomicPtr<RawClass>; TAG_MASK + 1] = [const { AtomicPtr::new(null_mut()) }; TAG_MASK + 1];

describe!(tags { mask: TAG_MASK; classes: TAGGED_CLASSES });

/// Returns false if the tag is out of range or has another class.
pub fn register_tagged_class(tag: usize, class: ClassRef) -> bool {
    let Some(cell) = TAGGED_CLASSES.get(tag).filter(|_| tag != 0) else { return false };
    // ORDERING: Release pairs with `Object::try_class` and the messengers' dependent loads.
    cell.compare_exchange(null_mut(), class.as_ptr(), Release, Relaxed).is_ok()
}

/// A non-nil object that the caller keeps alive.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Object(NonNull<c_void>);

/// Has the ABI of `id`.
pub type Id = Option<Object>;

// SAFETY: objects may be used from any thread.
unsafe impl Send for Object {}
// SAFETY: as for `Send`.
unsafe impl Sync for Object {}

impl Object {
    /// # Safety
    /// `pointer` is an object for as long as the handle is used for more than its address.
    #[inline(always)]
    pub const unsafe fn new(pointer: NonNull<c_void>) -> Self {
        Self(pointer)
    }

    /// # Safety
    /// As for [`Self::new`], or null.
    #[inline(always)]
    pub unsafe fn from_ptr(pointer: *mut c_void) -> Id {
        NonNull::new(pointer).map(Self)
    }

    #[inline(always)]
    pub const fn as_non_null(self) -> NonNull<c_void> {
        self.0
    }

    #[inline(always)]
    pub const fn as_ptr(self) -> *mut c_void {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn is_tagged(self) -> bool {
        self.address() & TAG_MASK != 0
    }

    #[inline(always)]
    fn isa_word(self) -> &'static AtomicPtr<RawClass> {
        debug_assert!(!self.is_tagged());
        // SAFETY: an untagged object begins with a class pointer.
        unsafe { self.0.cast().as_ref() }
    }

    /// The first word of an untagged object, as it is.
    #[inline(always)]
    pub fn isa(self) -> ClassRef {
        // SAFETY: an object's first word is a class.
        // ORDERING: Acquire pairs with `replace_isa`: the class may have just been made.
        unsafe { ClassRef::from_ptr(self.isa_word().load(Acquire)).unwrap_unchecked() }
    }

    /// The same for memory that may hold no object yet.
    pub fn first_word(self) -> *mut RawClass {
        self.isa_word().load(Relaxed)
    }

    /// Touches only the first word of an untagged object, and follows neither the old value nor
    /// the new: Foundation does this to uninitialised memory, and with invalid classes.
    #[inline(always)]
    pub fn replace_isa(self, class: *mut RawClass) -> *mut RawClass {
        let old = self.isa_word().load(Relaxed);
        // ORDERING: Release pairs with `isa` and the messengers' dependent loads.
        self.isa_word().store(class, Release);
        old
    }

    /// The class of an ordinary object. None leaves the question to [`Self::class`].
    #[inline(always)]
    pub fn quick_class(self) -> Option<ClassRef> {
        in_memory(Some(self)).map(Self::isa).filter(|&isa| !block_classes::is_interposed(isa))
    }

    /// The flags of an untagged object's class, or none at all for a block of another blocks
    /// runtime. A fast path that finds its bit clear leaves the rest to [`Self::class`].
    #[inline(always)]
    pub fn quick_flags(self) -> Flags {
        let isa = self.isa();
        if block_classes::is_interposed(isa) { Flags::NONE } else { isa.flags() }
    }

    /// The class that answers messages, which may be a hidden one. None for a tag that has none.
    #[inline(always)]
    pub fn try_class(self) -> Option<ClassRef> {
        if self.is_tagged() {
            cold_path();
            // SAFETY: only classes are stored. ORDERING: Acquire pairs with `register_tagged_class`.
            return unsafe { ClassRef::from_ptr(TAGGED_CLASSES[self.address() & TAG_MASK].load(Acquire)) };
        }
        // SAFETY: the first word is a class, or null in a constant string whose class is missing.
        // ORDERING: as in `isa`.
        let isa = unsafe { ClassRef::from_ptr(self.isa_word().load(Acquire)) }?;
        Some(block_classes::real_class(isa))
    }

    #[inline(always)]
    pub fn class(self) -> ClassRef {
        self.try_class().unwrap_or_else(|| self.stop_without_class())
    }

    #[cold]
    extern "C" fn stop_without_class(self) -> ! {
        let cause = match self.address() & TAG_MASK {
            0 => "its first word is null".to_owned(),
            tag => format!("no class is registered for pointers with tag {tag}"),
        };
        fatal!("the object {:p} has no class: {cause}; a string literal needs a Foundation or libobjc-nsobject", self.0)
    }

    /// The class that this object is, if it is one.
    #[inline]
    pub fn as_class(self) -> Option<ClassRef> {
        let is_class = !self.is_tagged() && self.quick_flags().any(Flags::META);
        // SAFETY: an instance of a metaclass is a class.
        is_class.then(|| unsafe { ClassRef::from_ptr(self.as_ptr().cast()) })?
    }

    /// # Safety
    /// The object has an object variable at `offset`, and outlives the result.
    #[inline(always)]
    pub unsafe fn variable_at(self, offset: isize) -> &'static Variable {
        // SAFETY: the caller's promise.
        unsafe { self.0.byte_offset(offset).cast().as_ref() }
    }
}

/// The object, if it has memory. Laid out so that such an object takes no branch.
#[inline(always)]
pub fn in_memory(object: Id) -> Id {
    if pointer_of(object).addr() & TAG_MASK != 0 {
        cold_path();
        return None;
    }
    // Otherwise the compiler merges the two tests into six instructions.
    // SAFETY: it is empty.
    unsafe { std::arch::asm!("", options(nostack, preserves_flags)) };
    if object.is_none() {
        cold_path();
    }
    object
}

#[inline(always)]
pub fn pointer_of(object: Id) -> *mut c_void {
    object.map_or(null_mut(), Object::as_ptr)
}

/// A variable of the program's that holds an object. `&Variable` has the ABI of `id *`.
///
/// ORDERING: whatever lock or ownership protects the variable orders its accesses.
#[repr(transparent)]
pub struct Variable(AtomicPtr<c_void>);

impl Variable {
    #[inline(always)]
    pub fn address(&self) -> usize {
        self.0.as_ptr().expose_provenance()
    }

    #[inline(always)]
    pub fn get(&self) -> Id {
        // SAFETY: the variable holds an object or nil.
        unsafe { Object::from_ptr(self.0.load(Relaxed)) }
    }

    #[inline(always)]
    pub fn set(&self, value: Id) {
        self.0.store(pointer_of(value), Relaxed);
    }

    /// Not one atomic step.
    #[inline(always)]
    pub fn replace(&self, value: Id) -> Id {
        let old = self.get();
        self.set(value);
        old
    }
}
