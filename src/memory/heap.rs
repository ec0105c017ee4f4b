//! Memory for objects, heap blocks and `__block` variables, each after a 16-byte header.
//!
//! Each thread keeps a bounded list of freed memory for each small size, unless a memory checker
//! is watching.

use super::count::Count;
use super::thread_exit;
use crate::model::events::{self, Contents, Event};
use crate::sys::thread::{self, RECYCLED_SIZES, Stage};
use crate::sys::{checkers, valgrind};
use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed};

pub const ALIGNMENT: usize = 16;
const LARGEST_RECYCLED: usize = RECYCLED_SIZES * ALIGNMENT;
/// What one thread may keep of one size.
const RECYCLED_BYTES: usize = 32 * 1024;

// A header's first word is the signature, how many threads hold the memory, and its kind.
/// Tells this memory from any other that is passed to `object_dispose`.
const SIGNATURE: usize = 0x0b1e_c7c0_de00_0000;
const ONE_HOLD: usize = 0x100;
const HOLDS: usize = 0xffff * ONE_HOLD;
/// The kind is a recycled size's index, or this plus the base-2 logarithm of the distance back to
/// the start of the allocation.
const UNRECYCLED: usize = 0x80;
/// Replaces a recycled size's index, and for good, when the memory is first held.
const HELD: usize = 0x40;
const KIND: usize = 0xff;
/// The memory has been freed, and its last holder gives it back. This spoils the signature.
const ABANDONED: usize = 1 << 63;

#[repr(C)]
struct Header {
    /// While the memory is on a free list, the next one's address.
    /// ORDERING: only holders share this word; see [`let_go`].
    origin: AtomicUsize,
    count: Count,
}

impl Header {
    #[inline(always)]
    fn new(kind: usize) -> Self {
        Self { origin: AtomicUsize::new(SIGNATURE | kind), count: Count::new() }
    }
}

/// # Safety
/// The two words before `memory` can be read, and outlive the result.
#[inline(always)]
unsafe fn origin(memory: NonNull<c_void>) -> &'static AtomicUsize {
    // SAFETY: the caller's promise.
    unsafe { &(*header(memory)).origin }
}

#[inline(always)]
fn header(memory: NonNull<c_void>) -> *mut Header {
    memory.as_ptr().cast::<Header>().wrapping_sub(1)
}

/// # Safety
/// `memory` came from this module and outlives the result.
#[inline(always)]
pub unsafe fn count(memory: NonNull<c_void>) -> &'static Count {
    // SAFETY: the caller's promise.
    unsafe { &(*header(memory)).count }
}

/// Uninitialised memory with one owner. `size` is not zero.
#[inline(always)]
pub fn allocate(size: usize, contents: Contents) -> Option<NonNull<c_void>> {
    reuse(size).or_else(|| allocate_aligned(size, ALIGNMENT, contents))
}

/// Like [`allocate`], but only from this thread's free lists.
#[inline(always)]
pub fn reuse(size: usize) -> Option<NonNull<c_void>> {
    let index = size.wrapping_sub(1) / ALIGNMENT;
    let thread = thread::current();
    let memory = NonNull::new(thread.recycled.get(index)?.get())?;
    // SAFETY: memory on a free list has its header, and is this thread's alone.
    let old = unsafe { header(memory).replace(Header::new(index)) };
    thread.recycled[index].set(ptr::with_exposed_provenance_mut(old.origin.into_inner()));
    thread.recycling_room[index].update(|room| room + 1);
    Some(memory)
}

/// Like [`allocate`], for any power-of-two alignment from [`ALIGNMENT`] up.
#[inline(never)]
pub fn allocate_aligned(size: usize, alignment: usize, contents: Contents) -> Option<NonNull<c_void>> {
    let is_recycled = alignment == ALIGNMENT && size <= LARGEST_RECYCLED && !checkers::watch_the_heap();
    let (size, kind) = match is_recycled {
        true => (size.next_multiple_of(ALIGNMENT), (size - 1) / ALIGNMENT),
        false => (size, UNRECYCLED + alignment.ilog2() as usize),
    };
    let total = size.checked_add(alignment)?;
    // SAFETY: the header fits in the `alignment` bytes before the memory.
    unsafe {
        let start = if alignment == ALIGNMENT { libc::malloc(total) } else { libc::memalign(alignment, total) };
        let memory = NonNull::new(start)?.byte_add(alignment);
        header(memory).write(Header::new(kind));
        if !is_recycled {
            valgrind::note_allocated(memory, size);
            events::raise(Event::Allocated { memory, size, contents });
        }
        Some(memory)
    }
}

/// Zeroes `size` bytes of memory from [`allocate`], and perhaps the padding after them.
///
/// # Safety
/// The memory was allocated with this size.
#[inline(always)]
pub unsafe fn clear(memory: NonNull<c_void>, size: usize) {
    let bytes = memory.cast::<u8>();
    // SAFETY: every store is within `size` bytes. Two stores that may overlap beat a call.
    unsafe {
        match size {
            16..=32 => [0, size - 16].into_iter().for_each(|start| bytes.add(start).write_bytes(0, 16)),
            33..=64 => [0, size - 32].into_iter().for_each(|start| bytes.add(start).write_bytes(0, 32)),
            _ => bytes.write_bytes(0, size),
        }
    }
}

/// Whether `memory` came from this module and has not been freed.
///
/// # Safety
/// `memory` came from this module or from `malloc`, which keeps its own words before it.
#[inline(always)]
pub unsafe fn owns(memory: NonNull<c_void>) -> bool {
    // SAFETY: the caller's promise.
    unsafe { origin(memory).load(Relaxed) & !(HOLDS | KIND) == SIGNATURE }
}

fn distance_to_start(kind: usize) -> usize {
    kind.checked_sub(UNRECYCLED).map_or(ALIGNMENT, |logarithm| 1 << logarithm)
}

/// How many bytes can be read at `memory`, if it came from this module.
///
/// # Safety
/// The two words before `memory` can be read.
pub unsafe fn usable_size(memory: NonNull<c_void>) -> Option<usize> {
    // SAFETY: the caller's promise, and the header says where the allocation starts.
    unsafe {
        let distance = owns(memory).then(|| distance_to_start(origin(memory).load(Relaxed) & KIND))?;
        Some(libc::malloc_usable_size(memory.byte_sub(distance).as_ptr()) - distance)
    }
}

/// # Safety
/// `memory` came from this module, and nothing uses it any more.
#[inline(always)]
pub unsafe fn free(memory: NonNull<c_void>) {
    let thread = thread::current();
    // SAFETY: the caller's promise.
    let origin = unsafe { origin(memory) };
    let kind = origin.load(Relaxed) & KIND;
    match thread.recycling_room.get(kind) {
        Some(room) if room.get() != 0 => {
            room.set(room.get() - 1);
            origin.store(thread.recycled[kind].replace(memory.as_ptr()).expose_provenance(), Relaxed);
        }
        // SAFETY: the caller's promise.
        _ => unsafe { give_back(memory, kind) },
    }
}

#[inline(never)]
unsafe fn give_back(memory: NonNull<c_void>, kind: usize) {
    // SAFETY: the memory has not been freed. ORDERING: as in `let_go`.
    if kind == HELD && unsafe { origin(memory) }.fetch_or(ABANDONED, AcqRel) & HOLDS != 0 {
        return;
    }
    let distance = distance_to_start(kind);
    // SAFETY: that is where the allocation starts. The write is volatile so that it is kept.
    unsafe {
        origin(memory).as_ptr().write_volatile(0);
        let start = memory.byte_sub(distance);
        if kind < UNRECYCLED {
            libc::free(start.as_ptr());
        } else if !events::observer().is_some_and(|observer| observer.adopts_freed(memory, start)) {
            free_unrecycled(memory, start);
        }
    }
    if kind < RECYCLED_SIZES && thread::current().stage.get() == Stage::Fresh {
        thread_exit::arm();
    }
}

/// Also how an observer frees what it has adopted.
///
/// # Safety
/// `start` is the allocation that holds the dead `memory`, and nothing uses either again.
pub unsafe fn free_unrecycled(memory: NonNull<c_void>, start: NonNull<c_void>) {
    valgrind::note_freed(memory);
    // SAFETY: the caller's promise.
    unsafe { libc::free(start.as_ptr()) };
}

/// Keeps small memory readable, even after [`free`], until [`let_go`]. False for any other.
///
/// # Safety
/// `memory` is a live object's.
pub(super) unsafe fn hold(memory: NonNull<c_void>) -> bool {
    let held = |word: usize| {
        let is_small = word & !(HOLDS | KIND) == SIGNATURE && word & UNRECYCLED == 0;
        (is_small && word & HOLDS != HOLDS).then(|| (word & !KIND | HELD) + ONE_HOLD)
    };
    // SAFETY: the caller's promise. ORDERING: the caller's release of the object publishes this.
    unsafe { origin(memory) }.fetch_update(Relaxed, Relaxed, held).is_ok()
}

/// # Safety
/// This thread holds `memory`.
#[inline(never)]
pub(super) unsafe fn let_go(memory: NonNull<c_void>) {
    // SAFETY: the hold has kept the memory, and whoever comes last has it alone.
    // ORDERING: each holder, and `give_back`, releases its reads to the one that frees the memory.
    unsafe {
        if origin(memory).fetch_sub(ONE_HOLD, AcqRel) & (ABANDONED | HOLDS) == ABANDONED | ONE_HOLD {
            give_back(memory, HELD);
        }
    }
}

/// From now on each allocation raises an event, but for what other threads have on their free lists.
pub fn start_watching() {
    checkers::start_watching();
    stop_recycling();
}

pub(super) fn start_recycling() {
    if checkers::watch_the_heap() {
        return;
    }
    for (index, room) in thread::current().recycling_room.iter().enumerate() {
        room.set((RECYCLED_BYTES / ((index + 2) * ALIGNMENT)) as u16);
    }
}

pub(super) fn stop_recycling() {
    let thread = thread::current();
    for (index, (first, room)) in thread.recycled.iter().zip(&thread.recycling_room).enumerate() {
        room.set(0);
        while let Some(memory) = NonNull::new(first.get()) {
            // SAFETY: memory on a free list has its header, and is this thread's alone.
            unsafe {
                first.set(ptr::with_exposed_provenance_mut(origin(memory).load(Relaxed)));
                give_back(memory, index);
            }
        }
    }
}
