//! What a block's copy and dispose helpers ask of the runtime, `__block` variables above all.

use crate::memory::count::{Count, Released};
use crate::memory::counter::Counter;
use crate::memory::{self, allocation};
use crate::model::Object;
use crate::model::block::{Block, HAS_HELPERS, Helpers, NEEDS_FREE};
use crate::model::events::Contents;
use crate::sys::{fatal, thread};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

enum Kind {
    Object,
    Block,
    Shared,
    /// Weak, or the contents of a `__block` variable outside ARC: not owned.
    Unowned,
}

impl Kind {
    #[inline(always)]
    fn of(flags: i32) -> Self {
        const BLOCK: i32 = 7;
        const SHARED: i32 = 8;
        const WEAK: i32 = 16;
        const INSIDE_SHARED: i32 = 128;
        if flags & SHARED != 0 {
            Self::Shared
        } else if flags & (WEAK | INSIDE_SHARED) != 0 {
            Self::Unowned
        } else if flags & BLOCK == BLOCK {
            Self::Block
        } else {
            Self::Object
        }
    }
}

/// A `__block` variable's header. [`Helpers`] follow if its flag is set, then the value.
#[repr(C)]
pub struct SharedHeader {
    _isa: *const c_void,
    /// The copy that everyone uses: itself, until it moves to the heap.
    forwarding: AtomicPtr<SharedHeader>,
    flags: i32,
    size: u32,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Shared(NonNull<SharedHeader>);

impl Shared {
    #[inline(always)]
    fn header(self) -> &'static SharedHeader {
        // SAFETY: the frame or a block keeps the variable alive.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn current(self) -> Self {
        // SAFETY: the forwarding pointer is never null. ORDERING: Acquire pairs with `move_to_heap`.
        Self(unsafe { NonNull::new_unchecked(self.header().forwarding.load(Acquire)) })
    }

    #[inline(always)]
    fn is_on_heap(self) -> bool {
        self.header().flags & NEEDS_FREE != 0
    }

    /// None on the stack, and in the memory of another blocks runtime.
    #[inline(always)]
    fn counter(self) -> Option<Counter> {
        self.is_on_heap().then(|| Counter::if_allocated(self.0.cast()))?
    }

    #[inline(always)]
    fn helpers(self) -> Option<Helpers<Self>> {
        // SAFETY: the flag says that they follow the header.
        (self.header().flags & HAS_HELPERS != 0).then(|| unsafe { self.0.add(1).cast().read() })
    }

    #[inline(always)]
    fn retain(self) -> Self {
        let current = self.current();
        if !current.is_on_heap() {
            return current.move_to_heap();
        }
        current.counter().into_iter().for_each(|counter| _ = counter.with(Count::retain));
        current
    }

    /// The copy has two owners: the block being copied, and the variable's frame.
    fn move_to_heap(self) -> Self {
        let size = self.header().size as usize;
        let memory = super::reuse_for(self.0.cast(), size)
            .or_else(|| allocation::allocate(size, super::alignment_for(self.0.cast(), size), Contents::Variable))
            .unwrap_or_else(|| fatal!("out of memory for a __block variable of {size} bytes"));
        let copy = Self(memory.cast());
        // SAFETY: the new memory is as large as the variable, and nobody else has it yet.
        unsafe {
            memory.cast::<u8>().copy_from_nonoverlapping(self.0.cast(), size);
            (*copy.0.as_ptr()).flags |= NEEDS_FREE;
            copy.header().forwarding.store(copy.0.as_ptr(), Relaxed);
        }
        Counter::of(memory).with(Count::add_owner_before_sharing);
        let forwarding = &self.header().forwarding;
        if thread::is_alone() {
            forwarding.store(copy.0.as_ptr(), Relaxed);
        // A stack block that runs on several threads can be copied by two of them at once.
        // ORDERING: the release half pairs with `current`.
        } else if forwarding.compare_exchange(self.0.as_ptr(), copy.0.as_ptr(), AcqRel, Acquire).is_err() {
            // SAFETY: it was never shared.
            unsafe { allocation::free(memory) };
            return self.retain();
        }
        if let Some(helpers) = self.helpers() {
            // SAFETY: the helper expects the new copy and the old.
            unsafe { (helpers.copy)(copy, self) };
        }
        copy
    }

    #[inline(always)]
    fn release(self) {
        let current = self.current();
        if current.counter().is_some_and(|counter| counter.release() == Released::Last) {
            // SAFETY: `move_to_heap` allocated it, and after the last release nothing uses it.
            unsafe {
                current.helpers().into_iter().for_each(|helpers| (helpers.dispose)(current));
                allocation::free(current.0.cast());
            }
        }
    }
}

/// What a heap block should hold in place of `captured`. Runs user code.
///
/// # Safety
/// `flags` is the compiler's description of `captured`.
#[inline(always)]
pub unsafe fn keep(captured: NonNull<c_void>, flags: i32) -> NonNull<c_void> {
    // SAFETY: the caller's promise.
    unsafe {
        match Kind::of(flags) {
            Kind::Object => _ = memory::retain(Some(Object::new(captured))),
            Kind::Block => {
                let copy = super::copy(Block::from_object(Object::new(captured)));
                return copy.unwrap_or_else(|| fatal!("out of memory for a captured block")).as_object().as_non_null();
            }
            Kind::Shared => return Shared(captured.cast()).retain().0.cast(),
            Kind::Unowned => {}
        }
    }
    captured
}

/// Undoes [`keep`]. Runs user code.
///
/// # Safety
/// `flags` is the compiler's description of `captured`.
#[inline(always)]
pub unsafe fn let_go(captured: NonNull<c_void>, flags: i32) {
    // SAFETY: the caller's promise.
    unsafe {
        match Kind::of(flags) {
            Kind::Object => memory::release(Some(Object::new(captured))),
            Kind::Block => super::release(Block::from_object(Object::new(captured))),
            Kind::Shared => Shared(captured.cast()).release(),
            Kind::Unowned => {}
        }
    }
}
