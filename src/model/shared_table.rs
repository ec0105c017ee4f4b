//! A hash set that is read without a lock, for entries that live for ever.
//!
//! Entries are never removed. Outgrown arrays are never freed, since a reader may be in one; they
//! add up to less than the live array.

use crate::sys::debugger::describe;
use memoffset::offset_of;
use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

const FIRST_CAPACITY: usize = 64;

pub trait Entry: Sync + 'static {
    fn hash(&self) -> u32;
}

#[inline]
pub fn hash_name(name: &[u8]) -> u32 {
    use std::hash::{BuildHasher, Hasher};
    let mut hasher = foldhash::fast::FixedState::with_seed(0).build_hasher();
    hasher.write(name);
    hasher.finish() as u32
}

/// A cell keeps these bits of its entry's hash in the low bits of the pointer, so that a probe
/// passes most other entries without fetching them.
const TAG: usize = 7;

#[inline(always)]
fn tag_of(hash: u32) -> usize {
    (hash >> (u32::BITS - TAG.count_ones())) as usize
}

/// At most half full, so every probe ends.
#[repr(transparent)]
struct Cells<T>(Box<[AtomicPtr<T>]>);

impl<T: Entry> Cells<T> {
    #[inline(always)]
    fn probe(&self, hash: u32) -> impl Iterator<Item = &AtomicPtr<T>> {
        let mask = self.0.len() - 1;
        // SAFETY: the length is a power of two, so a masked index is below it.
        (hash as usize..).map(move |index| unsafe { self.0.get_unchecked(index & mask) })
    }

    fn place(&self, entry: &'static T) {
        const { assert!(align_of::<T>() > TAG) };
        let hash = entry.hash();
        let free = self.probe(hash).find(|cell| cell.load(Relaxed).is_null()).expect("the table is never full");
        // ORDERING: Release pairs with `read`, which goes on to read the entry.
        free.store(ptr::from_ref(entry).cast_mut().map_addr(|address| address | tag_of(hash)), Release);
    }
}

/// What the cell points to, and its tag.
#[inline(always)]
fn read<T>(cell: &AtomicPtr<T>) -> Option<(&'static T, usize)> {
    // ORDERING: Acquire pairs with the Release that published it, in `place`.
    let tagged = cell.load(Acquire);
    // SAFETY: cells hold null or something that is never freed.
    Some((unsafe { tagged.map_addr(|address| address & !TAG).as_ref() }?, tagged.addr() & TAG))
}

/// Writers must exclude each other; each table's owner names the lock.
pub struct SharedTable<T> {
    cells: AtomicPtr<Cells<T>>,
    len: AtomicUsize,
}

describe!(table { cells: offset_of!(SharedTable<()>, cells), length: offset_of!(SharedTable<()>, len), tag: TAG });

impl<T: Entry> SharedTable<T> {
    pub const fn new() -> Self {
        Self { cells: AtomicPtr::new(null_mut()), len: AtomicUsize::new(0) }
    }

    #[inline(always)]
    fn cells(&self) -> Option<&'static Cells<T>> {
        // SAFETY: arrays are never freed. ORDERING: Acquire pairs with the Release in `reserve`.
        unsafe { self.cells.load(Acquire).as_ref() }
    }

    pub fn is_empty(&self) -> bool {
        self.len.load(Relaxed) == 0
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<&'static T> {
        let mut candidates = self.cells()?.probe(hash).map_while(read);
        candidates.find(|&(entry, tag)| tag == tag_of(hash) && matches(entry)).map(|(entry, _)| entry)
    }

    pub fn insert(&self, entry: &'static T) {
        self.reserve(1).place(entry);
        self.len.store(self.len.load(Relaxed) + 1, Relaxed);
    }

    /// Makes room at once for a batch, which saves the arrays in between.
    pub fn expect(&self, more: usize) {
        self.reserve(more);
    }

    fn reserve(&self, more: usize) -> &'static Cells<T> {
        let needed = (self.len.load(Relaxed) + more) * 2;
        if let Some(cells) = self.cells().filter(|cells| cells.0.len() >= needed) {
            return cells;
        }
        let capacity = needed.next_power_of_two().max(FIRST_CAPACITY);
        let grown = Box::leak(Box::new(Cells((0..capacity).map(|_| AtomicPtr::default()).collect())));
        self.iter().for_each(|entry| grown.place(entry));
        // ORDERING: Release pairs with `cells`, so that a reader sees the filled array.
        self.cells.store(grown, Release);
        grown
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static T> {
        self.cells().into_iter().flat_map(|cells| cells.0.iter().filter_map(read)).map(|(entry, _)| entry)
    }
}
