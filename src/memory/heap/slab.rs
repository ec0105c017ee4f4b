//! A slab: 256 KiB of slots of one size. Its description lies apart, so that all its pages can go
//! back to the system.

use super::size_class::SizeClass;
use super::{HEADER_BYTES, Slot, region};
use crate::memory::count::Generation;
use crate::sys::pages;
use std::cell::Cell;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

pub const SLAB_BYTES: usize = 256 * 1024;

/// Free slots, each linked to the next.
#[derive(Default)]
pub struct FreeList(Cell<Option<Slot>>);

impl FreeList {
    /// # Safety
    /// The slot is free, and nothing else has it.
    #[inline(always)]
    pub unsafe fn push(&self, slot: Slot) {
        // SAFETY: the caller's promise.
        unsafe { slot.link().write(self.0.replace(Some(slot))) };
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<Slot> {
        let slot = self.0.get()?;
        // SAFETY: `push` linked it.
        self.0.set(unsafe { slot.link().read() });
        Some(slot)
    }
}

/// The atomics are read by every retain and release, so they have a cache line to themselves.
/// ORDERING: whoever has one of the slab's slots got it after they were set.
#[repr(C)]
pub struct Slab {
    /// 2⁶⁴ divided by the slot size, rounded up. Zero for a slab that has never had slots.
    reciprocal: AtomicUsize,
    size_class: AtomicU8,
    /// The bin of a thread's cache that takes these slots; zero if none may.
    bin: AtomicU8,
    arena: AtomicU8,
    stock: Stock,
}

// SAFETY: only the holder of the one `OwnedSlab` reaches the stock.
unsafe impl Sync for Slab {}

#[repr(align(64))]
struct Stock {
    free: FreeList,
    /// The offset of the first slot that has not been used since the slab was last empty.
    untouched: Cell<usize>,
    lent: Cell<usize>,
    /// No count in the slab is past this. Zeroes stand for the first.
    generation: Cell<Generation>,
    next: Cell<Option<&'static Slab>>,
    previous: Cell<Option<&'static Slab>>,
}

impl Slab {
    pub const RECIPROCAL: usize = memoffset::offset_of!(Self, reciprocal);

    /// Whether `offset`, which is in this slab, is a multiple of the slot size.
    #[inline(always)]
    pub fn has_slot_at(&self, offset: usize) -> bool {
        let reciprocal = self.reciprocal.load(Relaxed);
        crate::sys::likely(offset.wrapping_mul(reciprocal) < reciprocal)
    }

    pub fn size_class(&self) -> SizeClass {
        SizeClass::from_index(self.size_class.load(Relaxed))
    }

    #[inline(always)]
    pub fn bin(&self) -> usize {
        self.bin.load(Relaxed).into()
    }

    /// From now on no thread's cache takes this slab's slots.
    pub fn bypass_caches(&self) {
        self.bin.store(0, Relaxed);
    }

    pub fn arena(&self) -> usize {
        self.arena.load(Relaxed).into()
    }
}

/// The right to change a slab: its arena's lock, or that of the spare slabs, or being on no list.
pub struct OwnedSlab(&'static Slab);

impl OwnedSlab {
    /// # Safety
    /// The caller has that right for as long as it uses the result.
    pub unsafe fn new(slab: &'static Slab) -> Self {
        Self(slab)
    }

    pub fn shared(&self) -> &'static Slab {
        self.0
    }

    /// Readies an empty slab that [`Self::suits`] the class.
    pub fn format(&self, class: SizeClass, arena: usize) {
        assert!(self.is_empty() && self.suits(class));
        let Slab { reciprocal, size_class, bin, stock, .. } = self.0;
        reciprocal.store(usize::MAX / class.slot_bytes() + 1, Relaxed);
        [size_class, bin].into_iter().for_each(|index| index.store(class.index() as u8, Relaxed));
        self.0.arena.store(arena as u8, Relaxed);
        stock.free.0.set(None);
        stock.untouched.set((region::offset_of_slab(self.0) + HEADER_BYTES).next_multiple_of(class.slot_bytes()));
        stock.generation.update(|generation| generation.max(Generation::FIRST));
    }

    /// The size class that weak references hold the slab to, if any has ever named one of its counts.
    pub fn lasting_class(&self) -> Option<SizeClass> {
        (self.0.stock.generation.get() > Generation::FIRST).then(|| self.0.size_class())
    }

    pub fn suits(&self, class: SizeClass) -> bool {
        self.lasting_class().is_none_or(|lasting| lasting == class)
    }

    fn untouched_slots(&self, slot_bytes: usize) -> usize {
        (region::offset_of_slab(self.0) + SLAB_BYTES + HEADER_BYTES - self.0.stock.untouched.get()) / slot_bytes
    }

    pub fn is_full(&self) -> bool {
        self.0.stock.free.0.get().is_none() && self.untouched_slots(self.0.size_class().slot_bytes()) == 0
    }

    pub fn is_empty(&self) -> bool {
        self.0.stock.lent.get() == 0
    }

    /// Moves up to `most` slots to `list`, and returns how many.
    pub fn lend(&self, most: usize, list: &FreeList) -> usize {
        let (stock, slot_bytes) = (&self.0.stock, self.0.size_class().slot_bytes());
        // SAFETY: each has just left the slab's own list.
        let used = (0..most).map_while(|_| stock.free.pop()).map(|slot| unsafe { list.push(slot) }).count();
        let new = if used == 0 { most.min(self.untouched_slots(slot_bytes)) } else { 0 };
        let first = stock.untouched.replace(stock.untouched.get() + new * slot_bytes);
        for index in (0..new).rev() {
            // SAFETY: these slots are inside the slab, and nothing has them.
            unsafe {
                let slot = Slot::at_offset(first + index * slot_bytes);
                slot.count().reset(stock.generation.get());
                list.push(slot);
            }
        }
        stock.lent.update(|lent| lent + used + new);
        used + new
    }

    /// # Safety
    /// This slab lent the slot, which is free, and nothing else has it.
    #[inline]
    pub unsafe fn take_back(&self, slot: Slot) {
        let stock = &self.0.stock;
        stock.generation.update(|generation| generation.max(slot.count().state().generation()));
        stock.lent.update(|lent| lent - 1);
        // SAFETY: the caller's promise.
        unsafe { stock.free.push(slot) };
    }

    /// Gives an empty slab's pages back to the system.
    pub fn discard_pages(&self) {
        assert!(self.is_empty());
        // SAFETY: no slot is lent, and `format` forgets the free list.
        unsafe { pages::discard(region::address_of(region::offset_of_slab(self.0)), SLAB_BYTES) };
    }
}

/// Slabs that belong to whoever has the list.
pub struct SlabList(Option<&'static Slab>);

impl SlabList {
    pub const EMPTY: Self = Self(None);

    pub fn first(&mut self) -> Option<OwnedSlab> {
        self.0.map(OwnedSlab)
    }

    /// `slab` is on no list.
    pub fn push(&mut self, slab: &OwnedSlab) {
        let next = self.0.replace(slab.0);
        slab.0.stock.next.set(next);
        slab.0.stock.previous.set(None);
        next.into_iter().for_each(|next| next.stock.previous.set(Some(slab.0)));
    }

    /// `slab` is on this list.
    pub fn remove(&mut self, slab: &OwnedSlab) {
        let (previous, next) = (slab.0.stock.previous.get(), slab.0.stock.next.get());
        match previous {
            Some(previous) => previous.stock.next.set(next),
            None => self.0 = next,
        }
        next.into_iter().for_each(|next| next.stock.previous.set(previous));
    }

    pub fn pop(&mut self) -> Option<OwnedSlab> {
        self.first().inspect(|slab| self.remove(slab))
    }
}
