//! Blocks as the compiler lays them out.

use super::class::RawClass;
use super::{Imp, Object};
use crate::compat::block_classes::{GLOBAL, HEAP};
use crate::sys::Text;
use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

pub const NEEDS_FREE: i32 = 1 << 24;
pub const HAS_HELPERS: i32 = 1 << 25;
const IS_GLOBAL: i32 = 1 << 28;
const RETURNS_IN_MEMORY: i32 = 1 << 29;
const HAS_SIGNATURE: i32 = 1 << 30;

#[repr(C)]
pub struct Literal {
    pub isa: *mut RawClass,
    pub flags: i32,
    pub reserved: i32,
    pub invoke: *const c_void,
    descriptor: NonNull<Descriptor>,
}

describe!(block { code: offset_of!(Literal, invoke) });

/// A block of the runtime's own.
#[repr(C)]
pub struct Lasting<T> {
    _literal: Literal,
    pub capture: T,
}

/// Followed by [`Helpers`] and then a signature, each if its flag is set.
#[repr(C)]
struct Descriptor {
    _reserved: usize,
    size: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Helpers<T> {
    pub copy: unsafe extern "C-unwind" fn(to: T, from: T),
    pub dispose: unsafe extern "C-unwind" fn(T),
}

/// A block that the caller keeps alive. `Option<Block>` has the ABI of `void *`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Block(NonNull<Literal>);

impl Block {
    /// A block that is never copied or freed. `code` gets it as a [`Lasting`].
    pub fn leak<T>(code: Imp, capture: T) -> Self {
        static DESCRIPTOR: Descriptor = Descriptor { _reserved: 0, size: size_of::<Literal>() };
        let (isa, descriptor) = (GLOBAL.class().as_ptr(), NonNull::from_ref(&DESCRIPTOR));
        let literal = Literal { isa, flags: IS_GLOBAL, reserved: 0, invoke: code.as_ptr(), descriptor };
        Self(NonNull::from_mut(Box::leak(Box::new(Lasting { _literal: literal, capture }))).cast())
    }

    /// # Safety
    /// `object` is a block.
    #[inline(always)]
    pub unsafe fn from_object(object: Object) -> Self {
        Self(object.as_non_null().cast())
    }

    #[inline(always)]
    pub fn as_object(self) -> Object {
        // SAFETY: a block is an object.
        unsafe { Object::new(self.0.cast()) }
    }

    #[inline(always)]
    fn has(self, flag: i32) -> bool {
        // SAFETY: the block is alive, and its flags do not change.
        unsafe { (*self.0.as_ptr()).flags & flag != 0 }
    }

    #[inline(always)]
    fn descriptor(self) -> NonNull<Descriptor> {
        // SAFETY: the block is alive.
        unsafe { (*self.0.as_ptr()).descriptor }
    }

    /// Also true of a block that the compiler knows never outlives its frame.
    #[inline(always)]
    pub fn is_global(self) -> bool {
        self.has(IS_GLOBAL)
    }

    /// Copied by some blocks runtime, which may not be this one.
    #[inline(always)]
    pub fn is_on_heap(self) -> bool {
        self.has(NEEDS_FREE)
    }

    /// How a copy of the block begins.
    #[inline(always)]
    pub fn literal_for_the_heap(self) -> Literal {
        // SAFETY: the block is alive, and these fields do not change.
        let (flags, invoke) = unsafe { ((*self.0.as_ptr()).flags, (*self.0.as_ptr()).invoke) };
        Literal {
            isa: HEAP.class().as_ptr(),
            flags: flags | NEEDS_FREE,
            reserved: 0,
            invoke,
            descriptor: self.descriptor(),
        }
    }

    fn spare_word(self) -> &'static AtomicI32 {
        // SAFETY: the block is alive. ORDERING: the lock in `memory::stack_block` orders what it guards.
        unsafe { AtomicI32::from_ptr(&raw mut (*self.0.as_ptr()).reserved) }
    }

    /// Compiled code clears this each time that it makes the block.
    pub fn stands_for_a_copy(self) -> bool {
        self.spare_word().load(Relaxed) != 0
    }

    /// # Safety
    /// The block is on a stack, and so can be written.
    pub unsafe fn mark_as_standing_for_a_copy(self) {
        self.spare_word().store(1, Relaxed);
    }

    /// Its first argument is the block.
    pub fn code(self) -> Imp {
        // SAFETY: the block is alive.
        Imp::of(unsafe { (*self.0.as_ptr()).invoke })
    }

    pub fn returns_in_memory(self) -> bool {
        self.has(RETURNS_IN_MEMORY) && self.has(HAS_SIGNATURE)
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        // SAFETY: every block has a descriptor.
        unsafe { self.descriptor().as_ref().size }
    }

    #[inline(always)]
    pub fn helpers(self) -> Option<Helpers<Self>> {
        // SAFETY: the flag says that they follow the descriptor.
        self.has(HAS_HELPERS).then(|| unsafe { self.descriptor().add(1).cast().read() })
    }

    pub fn signature(self) -> Option<Text<'static>> {
        let skipped = if self.has(HAS_HELPERS) { size_of::<Helpers<Self>>() } else { 0 };
        // SAFETY: the flag says that a string pointer follows the descriptor and any helpers.
        self.has(HAS_SIGNATURE).then(|| unsafe { self.descriptor().add(1).byte_add(skipped).cast().read() })?
    }
}
