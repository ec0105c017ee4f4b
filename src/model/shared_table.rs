//! A hash set that is read without a lock, for entries that live for ever.
//!
//! Entries are never removed. Outgrown arrays are never freed, since a reader may be in one; they
//! add up to less than the live array.

use std::ptr::{self, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

const FIRST_CAPACITY: usize = 64;

pub trait Entry: Sync + 'static {
    fn hash(&self) -> u32;
}

pub fn hash_of(key: impl std::hash::Hash) -> u32 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::with_seed(0), key) as u32
}

#[inline]
pub fn hash_name(name: &[u8]) -> u32 {
    use std::hash::{BuildHasher, Hasher};
    let mut hasher = foldhash::fast::FixedState::with_seed(0).build_hasher();
    hasher.write(name);
    hasher.finish() as u32
}

/// At most half full, so every probe ends.
struct Cells<T>(Box<[AtomicPtr<T>]>);

impl<T: Entry> Cells<T> {
    #[inline(always)]
    fn probe(&self, hash: u32) -> impl Iterator<Item = &AtomicPtr<T>> {
        let mask = self.0.len() - 1;
        // SAFETY: the length is a power of two, so a masked index is below it.
        (hash as usize..).map(move |index| unsafe { self.0.get_unchecked(index & mask) })
    }

    fn place(&self, entry: &'static T) {
        let free = self.probe(entry.hash()).find(|cell| cell.load(Relaxed).is_null());
        // ORDERING: Release pairs with `read`, which goes on to read the entry.
        free.expect("the table is never full").store(ptr::from_ref(entry).cast_mut(), Release);
    }
}

#[inline(always)]
fn read<T>(cell: &AtomicPtr<T>) -> Option<&'static T> {
    // SAFETY: cells hold null or something that is never freed.
    // ORDERING: Acquire pairs with the Release that published it, in `place` or `reserve`.
    unsafe { cell.load(Acquire).as_ref() }
}

/// Writers must exclude each other; each table's owner names the lock.
pub struct SharedTable<T> {
    cells: AtomicPtr<Cells<T>>,
    len: AtomicUsize,
}

impl<T: Entry> SharedTable<T> {
    pub const fn new() -> Self {
        Self { cells: AtomicPtr::new(null_mut()), len: AtomicUsize::new(0) }
    }

    pub fn is_empty(&self) -> bool {
        self.len.load(Relaxed) == 0
    }

    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<&'static T> {
        read(&self.cells)?.probe(hash).map_while(read).find(|entry| matches(entry))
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
        if let Some(cells) = read(&self.cells).filter(|cells| cells.0.len() >= needed) {
            return cells;
        }
        let capacity = needed.next_power_of_two().max(FIRST_CAPACITY);
        let grown = Box::leak(Box::new(Cells((0..capacity).map(|_| AtomicPtr::default()).collect())));
        self.iter().for_each(|entry| grown.place(entry));
        // ORDERING: Release pairs with `read`, so that a reader sees the filled array.
        self.cells.store(grown, Release);
        grown
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static T> {
        read(&self.cells).into_iter().flat_map(|cells| cells.0.iter().filter_map(read))
    }
}
