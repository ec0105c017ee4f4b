//! Blocks as the compiler lays them out, and their classes.

use super::class::{OwnClass, RawClass};
use super::{ClassRef, Imp, Object};
use crate::sys::Text;
use crate::sys::cold_path;
use std::ffi::c_void;
use std::ptr::{self, NonNull, null_mut};
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

/// A class that compiled blocks point to.
///
/// Its symbol can be taken over: Debian's Foundation exports an 8-byte `_NSConcreteStackBlock`,
/// and other blocks runtimes export zeroed arrays. Such an impostor is never written to, nor read
/// past its first word, and a private class stands in for it.
pub struct BlockClass {
    exported: &'static OwnClass,
    metaclass: &'static OwnClass,
    stand_in: &'static OwnClass,
}

macro_rules! block_class {
    ($constant:ident, $symbol:ident) => {
        pub static $constant: BlockClass = {
            #[unsafe(no_mangle)]
            static $symbol: OwnClass = OwnClass::new(&raw const METACLASS);
            static STAND_IN: OwnClass = OwnClass::new(&raw const METACLASS);
            static METACLASS: OwnClass = OwnClass::new(ptr::null());
            BlockClass { exported: &$symbol, metaclass: &METACLASS, stand_in: &STAND_IN }
        };
    };
}

block_class!(STACK, _NSConcreteStackBlock);
block_class!(HEAP, _NSConcreteMallocBlock);
block_class!(GLOBAL, _NSConcreteGlobalBlock);
// These two belong to garbage collection; no block is ever given them.
block_class!(AUTO, _NSConcreteAutoBlock);
block_class!(FINALIZING, _NSConcreteFinalizingBlock);

impl BlockClass {
    #[inline(always)]
    fn is_ours(&self) -> bool {
        // SAFETY: whoever defines the symbol gives it at least one word.
        let first_word = unsafe { &*self.exported.class().as_ptr().cast::<AtomicPtr<RawClass>>() };
        first_word.load(Relaxed) == self.metaclass.class().as_ptr()
    }

    #[inline(always)]
    pub fn class(&self) -> ClassRef {
        if self.is_ours() { self.exported.class() } else { self.stand_in.class() }
    }
}

/// The exported stack and global block classes, each only if it is an impostor.
static IMPOSTORS: [AtomicPtr<RawClass>; 2] = [const { AtomicPtr::new(null_mut()) }; 2];

/// Called once, while the runtime starts.
pub fn find_impostors() {
    for (cell, class) in IMPOSTORS.iter().zip([&STACK, &GLOBAL]) {
        if !class.is_ours() {
            cell.store(class.exported.class().as_ptr(), Relaxed);
        }
    }
}

/// Whether `isa` is the stack block impostor, the only one too short to hold flags.
#[inline(always)]
pub fn is_impostor(isa: ClassRef) -> bool {
    // ORDERING: set before any class is registered.
    let is_impostor = isa.as_ptr() == IMPOSTORS[0].load(Relaxed);
    if is_impostor {
        cold_path();
    }
    is_impostor
}

/// The class that stands for `isa`.
#[inline(always)]
pub fn real_class(isa: ClassRef) -> ClassRef {
    if is_impostor(isa) {
        STACK.stand_in.class()
    } else if isa.as_ptr() == IMPOSTORS[1].load(Relaxed) {
        cold_path();
        GLOBAL.stand_in.class()
    } else {
        isa
    }
}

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
