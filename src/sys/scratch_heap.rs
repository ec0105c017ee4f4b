//! An allocator for a copy of the process that has one thread, in which `malloc` may have been interrupted.

use super::pages;
use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::null_mut;

const ALIGNMENT: usize = 16;
/// Larger blocks are mappings of their own.
const LARGEST_SMALL: usize = 1024;
const STEP: usize = size_of::<usize>();
const CHUNK: usize = 1 << 20;

pub struct ScratchHeap {
    is_in_use: Cell<bool>,
    unused: Cell<(*mut u8, usize)>,
    /// By size. Each free block begins with the address of the next.
    free: [Cell<*mut u8>; LARGEST_SMALL / STEP + 1],
}

// SAFETY: nothing writes to it until the process has only one thread.
unsafe impl Sync for ScratchHeap {}

static HEAP: ScratchHeap = ScratchHeap {
    is_in_use: Cell::new(false),
    unused: Cell::new((null_mut(), 0)),
    free: [const { Cell::new(null_mut()) }; _],
};

/// Has the runtime allocate from here for good.
///
/// # Safety
/// The process has one thread and will make no other, and it frees or grows nothing that it allocated before.
pub unsafe fn start() {
    HEAP.is_in_use.set(true);
}

#[inline(always)]
pub fn in_use() -> Option<&'static ScratchHeap> {
    HEAP.is_in_use.get().then_some(&HEAP)
}

impl ScratchHeap {
    fn list_for(&self, layout: Layout) -> Option<&Cell<*mut u8>> {
        self.free.get(layout.size().div_ceil(STEP)).filter(|_| layout.align() <= ALIGNMENT)
    }

    /// The memory is zeroed, and aligned to no more than a page.
    #[cold]
    pub fn allocate(&self, layout: Layout) -> *mut u8 {
        let Some(list) = self.list_for(layout) else { return pages::map(layout.size(), libc::MAP_PRIVATE) };
        let (reused, size) = (list.get(), layout.size().next_multiple_of(ALIGNMENT));
        if !reused.is_null() {
            // SAFETY: `free` linked this block, which has the size.
            unsafe {
                list.set(reused.cast::<*mut u8>().read());
                reused.write_bytes(0, layout.size());
            }
            return reused;
        }
        let (next, left) = Some(self.unused.get())
            .filter(|it| it.1 >= size)
            .unwrap_or_else(|| (pages::map(CHUNK, libc::MAP_PRIVATE), CHUNK));
        if !next.is_null() {
            self.unused.set((next.wrapping_add(size), left - size));
        }
        next
    }

    /// # Safety
    /// [`Self::allocate`] gave `memory` for this layout, and nothing uses it again.
    #[cold]
    pub unsafe fn free(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise, and every block has room for a word.
        unsafe {
            match self.list_for(layout) {
                Some(list) => memory.cast::<*mut u8>().write(list.replace(memory)),
                None => pages::unmap(memory, layout.size()),
            }
        }
    }

    /// Grows a large block without copying it. None for a small one.
    ///
    /// # Safety
    /// As for [`Self::free`].
    #[cold]
    pub unsafe fn remap(&self, memory: *mut u8, layout: Layout, size: usize) -> Option<*mut u8> {
        (size.min(layout.size()) > LARGEST_SMALL).then(|| {
            // SAFETY: the caller's promise.
            let moved = unsafe { libc::syscall(libc::SYS_mremap, memory, layout.size(), size, libc::MREMAP_MAYMOVE) };
            std::ptr::with_exposed_provenance_mut(moved.max(0) as usize)
        })
    }
}
