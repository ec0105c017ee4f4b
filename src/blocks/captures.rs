//! What a block's copy and dispose helpers ask of the runtime, `__block` variables above all.

use crate::memory::count::{Count, Released};
use crate::memory::counter::Counter;
use crate::memory::heap::Slot;
use crate::memory::{self, allocation};
use crate::model::Object;
use crate::model::block::{Block, HAS_HELPERS, Helpers, NEEDS_FREE};
use crate::model::events::Contents;
use crate::sys::{fatal, thread};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

pub type Captured = Option<NonNull<c_void>>;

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
    isa: *const c_void,
    /// The copy that everyone uses: itself, until it moves to the heap.
    forwarding: AtomicPtr<SharedHeader>,
    flags: i32,
    size: u32,
}

impl SharedHeader {
    pub fn size_and_live_copy(&self) -> (u32, *const Self) {
        (self.size, self.forwarding.load(Acquire))
    }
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

    #[cold]
    #[inline(never)]
    fn retain_again(self) -> Self {
        self.retain()
    }

    #[inline(never)]
    fn allocate_copy(self) -> NonNull<c_void> {
        let size = self.header().size as usize;
        allocation::allocate(size, super::alignment_for(self.0.cast(), size), Contents::Variable)
            .unwrap_or_else(|| fatal!("out of memory for a __block variable of {size} bytes"))
    }

    /// The copy has two owners: the block being copied, and the variable's frame.
    #[inline(always)]
    fn move_to_heap(self) -> Self {
        let size = self.header().size as usize;
        let slot = super::reuse_for(self.0.cast(), size);
        let memory = slot.map_or_else(|| self.allocate_copy(), Slot::memory);
        let copy = Self(memory.cast());
        // SAFETY: the new memory is as large as the variable, and nobody else has it yet.
        unsafe {
            let (isa, flags) = (self.header().isa, self.header().flags | NEEDS_FREE);
            copy.0.write(SharedHeader { isa, forwarding: AtomicPtr::new(copy.0.as_ptr()), flags, size: size as u32 });
            super::copy_contents(memory, self.0.cast(), size_of::<SharedHeader>(), size);
        }
        slot.map_or_else(|| Counter::of(memory), Counter::Header).with(Count::add_owner_before_sharing);
        let forwarding = &self.header().forwarding;
        if thread::is_alone() {
            forwarding.store(copy.0.as_ptr(), Relaxed);
        // A stack block that runs on several threads can be copied by two of them at once.
        // ORDERING: the release half pairs with `current`.
        } else if forwarding.compare_exchange(self.0.as_ptr(), copy.0.as_ptr(), AcqRel, Acquire).is_err() {
            // SAFETY: it was never shared.
            unsafe { allocation::free(memory) };
            return self.retain_again();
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
        match Slot::at(current.0.as_ptr().cast()) {
            Some(slot) => current.release_by(Counter::Header(slot)),
            None => current.release_elsewhere(),
        }
    }

    #[inline(never)]
    fn release_elsewhere(self) {
        self.counter().into_iter().for_each(|counter| self.release_by(counter));
    }

    #[inline(always)]
    fn release_by(self, counter: Counter) {
        if counter.release() == Released::Last {
            // SAFETY: only what `move_to_heap` allocated has a counter, and that was its last owner.
            unsafe {
                match counter {
                    Counter::Header(slot) if self.helpers().is_none() => allocation::free_slot(slot),
                    _ => self.dispose(),
                }
            }
        }
    }

    #[inline(never)]
    unsafe fn dispose(self) {
        // SAFETY: the caller's promise.
        unsafe {
            self.helpers().into_iter().for_each(|helpers| (helpers.dispose)(self));
            allocation::free(self.0.cast());
        }
    }
}

/// Stores in `field` what a heap block should hold in place of `captured`. Runs user code.
///
/// # Safety
/// `flags` is the compiler's description of `captured`.
#[inline(always)]
pub unsafe fn keep(field: &mut MaybeUninit<Captured>, captured: Captured, flags: i32) {
    #[inline(never)]
    fn keep_block(field: &mut MaybeUninit<Captured>, block: Block) {
        let copy = super::copy(block).unwrap_or_else(|| fatal!("out of memory for a captured block"));
        field.write(Some(copy.as_object().as_non_null()));
    }

    #[inline(never)]
    fn keep_shared(field: &mut MaybeUninit<Captured>, shared: Shared) {
        field.write(Some(shared.retain().0.cast()));
    }

    let Some(captured) = *field.write(captured) else { return };
    // SAFETY: the caller's promise.
    unsafe {
        match Kind::of(flags) {
            Kind::Object => _ = field.write(memory::retain(Some(Object::new(captured))).map(Object::as_non_null)),
            Kind::Block => keep_block(field, Block::from_object(Object::new(captured))),
            Kind::Shared => keep_shared(field, Shared(captured.cast())),
            Kind::Unowned => {}
        }
    }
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
