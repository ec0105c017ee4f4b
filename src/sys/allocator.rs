//! The allocator for the runtime's own data: `malloc`, with one addition under a leak checker.
//!
//! Caches and hash tables are known by pointers into their middle, and outgrown ones by none, which
//! a checker would report. So there every allocation begins with the links of one list, which a
//! static holds. The process that analyses leaks has a [`scratch_heap`] instead.

use super::fork::LockSet;
use super::lock::RawLock;
use super::{checkers, scratch_heap};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, NonNull};

#[global_allocator]
pub static ALLOCATOR: Allocator = Allocator { lock: RawLock::new(), first: Cell::new(None) };

pub struct Allocator {
    /// Taken inside any other lock, and nothing is called under it.
    lock: RawLock,
    first: Link,
}

// SAFETY: the list is touched only under the lock.
unsafe impl Sync for Allocator {}

type Link = Cell<Option<NonNull<Links>>>;

#[repr(C)]
struct Links {
    next: Link,
    /// The link that points here.
    incoming: NonNull<Link>,
}

/// The whole allocation, and how far into it the caller's part starts.
fn with_links(layout: Layout) -> Option<(Layout, usize)> {
    Layout::new::<Links>().extend(layout).ok()
}

#[inline(always)]
fn is_unusual() -> bool {
    scratch_heap::in_use().is_some() || checkers::look_for_leaks() || checkers::diagnostics_watch_the_heap()
}

impl Allocator {
    /// The memory is zeroed, since a pointer that is left in it from before would hide a leak.
    #[cold]
    fn allocate_unusually(&self, layout: Layout) -> *mut u8 {
        match scratch_heap::in_use() {
            Some(heap) => heap.allocate(layout),
            None if checkers::look_for_leaks() => self.allocate_listed(layout),
            // SAFETY: the layouts of a global allocator are not empty.
            None => unsafe { System.alloc_zeroed(layout) },
        }
    }

    #[cold]
    fn allocate_listed(&self, layout: Layout) -> *mut u8 {
        let Some((whole, offset)) = with_links(layout) else { return ptr::null_mut() };
        // SAFETY: the layout is not empty and begins with room for the links. Those of the other
        // allocations are valid while they are listed.
        unsafe {
            let Some(links) = NonNull::new(System.alloc_zeroed(whole).cast::<Links>()) else { return ptr::null_mut() };
            self.lock.acquire();
            let next = self.first.replace(Some(links));
            links.write(Links { next: Cell::new(next), incoming: NonNull::from(&self.first) });
            next.into_iter().for_each(|next| (*next.as_ptr()).incoming = links.cast());
            self.lock.release();
            links.byte_add(offset).cast().as_ptr()
        }
    }

    /// # Safety
    /// `allocate_listed` gave `memory` for this layout.
    #[cold]
    unsafe fn free_listed(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise, so the layout was extended before and the links are listed.
        unsafe {
            let (whole, offset) = with_links(layout).unwrap_unchecked();
            let start = memory.sub(offset);
            self.lock.acquire();
            let Links { next, incoming } = start.cast::<Links>().read();
            incoming.as_ref().set(next.get());
            next.get().into_iter().for_each(|next| (*next.as_ptr()).incoming = incoming);
            self.lock.release();
            System.dealloc(start, whole);
        }
    }
}

// SAFETY: a checker watches a process from its start or not at all, and `scratch_heap::start` has its
// caller's promise, so each allocation is freed in the way that it was made.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        if is_unusual() { self.allocate_unusually(layout) } else { unsafe { System.alloc(layout) } }
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        if is_unusual() { self.allocate_unusually(layout) } else { unsafe { System.alloc_zeroed(layout) } }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe {
            match scratch_heap::in_use() {
                Some(heap) => heap.free(memory, layout),
                None if checkers::look_for_leaks() => self.free_listed(memory, layout),
                None => System.dealloc(memory, layout),
            }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise, which covers the new size.
        unsafe {
            if !is_unusual() {
                return System.realloc(memory, layout, size);
            }
            scratch_heap::in_use().and_then(|heap| heap.remap(memory, layout, size)).unwrap_or_else(|| {
                let moved = self.allocate_unusually(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(memory, size.min(layout.size()));
                    self.dealloc(memory, layout);
                }
                moved
            })
        }
    }
}

impl LockSet for Allocator {
    fn for_each_lock(&self, visit: &mut dyn FnMut(&RawLock)) {
        visit(&self.lock);
    }
}
