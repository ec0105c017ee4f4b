//! Per-class method cache: selector key to implementation, read without a lock.
//!
//! # Invariants
//! - A probe starts at `key & mask` and runs upward without wrapping. The last bucket is always
//!   empty, so every probe ends.
//! - A bucket never changes its selector. Its mark and implementation may change, and the
//!   implementation is callable from the first time that the key appears unmarked.
//! - Only an unmarked key is a hit for a send. See [`Entry`] for the marks.
//! - A table is at most half full, and grows sooner if more than a few probes would be long.
//! - Outgrown tables live as long as the class: a suspended sender may still be reading one.
//!
//! # Concurrency
//! Readers are [`sendable`], [`entry`] and the assembly messengers. Writers hold the runtime
//! lock. Nothing here runs user code.

use crate::model::record::CacheHeader;
use crate::model::{ClassRef, Flags, Imp, Runtime, Sel};
use std::alloc::{self, Layout};
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};

const FIRST_CAPACITY: usize = 8;
/// A class that outgrows its first table seldom stops at twice that, and outgrown tables are kept.
const SECOND_CAPACITY: usize = 32;
/// Buckets past the masked range, for probes that start near its end.
const TAIL: usize = 4;
/// Up to this size a table trades memory for fewer collisions, each a mispredicted branch.
const SPARSE_CAPACITY: usize = 512;
/// An entry is far if a probe passes more buckets than this to reach it.
const NEAR: usize = 3;
/// One entry in this many may be far.
const ENTRIES_PER_FAR: usize = 128;
/// Growth for the sake of far entries stops at this many buckets for each entry.
const SPARSEST: usize = 16;

const ABSENT: usize = 1;
const WITHHELD: usize = 2;
const MARKS: usize = ABSENT | WITHHELD;

#[derive(Clone, Copy)]
pub enum Entry {
    Sendable(Imp),
    /// The method is known, but each send must take the slow path, as before `+initialize` ends.
    Withheld(Imp),
    /// No method is listed. Resolvers and forwarding may still answer.
    Absent,
}

impl Entry {
    #[inline(always)]
    pub fn imp(self) -> Option<Imp> {
        match self {
            Self::Sendable(imp) | Self::Withheld(imp) => Some(imp),
            Self::Absent => None,
        }
    }
}

#[repr(C)]
pub struct Bucket {
    pub key: AtomicUsize,
    pub imp: AtomicPtr<c_void>,
}

impl Bucket {
    #[inline(always)]
    fn key(&self) -> usize {
        // ORDERING: Acquire pairs with `fill`, as does the messengers' key load (`ldar` on
        // aarch64). Without it a sender could match the key and jump to null, or miss what
        // `+initialize` wrote.
        self.key.load(Acquire)
    }

    /// # Safety
    /// A key without the `ABSENT` mark has been read from this bucket.
    #[inline(always)]
    unsafe fn imp(&self) -> Imp {
        // ORDERING: Acquire pairs with a `fill` that replaced the implementation under the same key.
        // A jump orders no loads, so a new block trampoline could otherwise find its cell empty.
        // SAFETY: `fill` stored an implementation before that key, and never stores null.
        unsafe { Imp::new(self.imp.load(Acquire)).unwrap_unchecked() }
    }

    #[inline(always)]
    fn entry(&self, marked_key: usize) -> Entry {
        // SAFETY: `marked_key` was read from this bucket.
        unsafe {
            match marked_key & MARKS {
                0 => Entry::Sendable(self.imp()),
                WITHHELD => Entry::Withheld(self.imp()),
                _ => Entry::Absent,
            }
        }
    }

    fn fill(&self, key: usize, entry: Entry) {
        if let Some(imp) = entry.imp() {
            self.imp.store(imp.as_ptr(), Release);
        }
        let mark = match entry {
            Entry::Sendable(_) => 0,
            Entry::Withheld(_) => WITHHELD,
            Entry::Absent => ABSENT,
        };
        // ORDERING: Release pairs with `key`.
        self.key.store(key | mark, Release);
    }
}

/// Points to the first bucket; the header is just before it.
#[derive(Clone, Copy)]
struct Table(NonNull<Bucket>);

impl Table {
    #[inline(always)]
    fn of(class: ClassRef) -> Option<Self> {
        NonNull::new(class.cache().cast()).map(Self)
    }

    #[inline(always)]
    fn header(self) -> &'static CacheHeader {
        // SAFETY: `allocate` and the class's record both put a header before the buckets.
        unsafe { self.0.cast::<CacheHeader>().sub(1).as_ref() }
    }

    /// Zero for the empty table inside a class's record.
    fn capacity(self) -> usize {
        match self.header().mask {
            0 => 0,
            mask => mask / size_of::<Bucket>() + 1,
        }
    }

    /// All but the last, which stays empty.
    fn usable_buckets(self) -> &'static [Bucket] {
        let len = if self.capacity() == 0 { 0 } else { self.capacity() + TAIL - 1 };
        // SAFETY: `allocate` made one more than these, and they hold only atomics.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr(), len) }
    }

    /// The first bucket on `key`'s path that is empty or that `matches`, and the key read from it.
    #[inline(always)]
    fn probe(self, key: usize, matches: impl Fn(usize) -> bool) -> Result<(&'static Bucket, usize), &'static Bucket> {
        // SAFETY: the mask keeps the start inside the table, and the last bucket ends the loop.
        unsafe {
            let mut bucket = self.0.byte_add(key & self.header().mask);
            loop {
                let found = bucket.as_ref().key();
                if matches(found) {
                    return Ok((bucket.as_ref(), found));
                }
                crate::sys::cold_path();
                if found == 0 {
                    return Err(bucket.as_ref());
                }
                bucket = bucket.add(1);
            }
        }
    }

    #[inline(always)]
    fn find(self, key: usize) -> Result<(&'static Bucket, usize), &'static Bucket> {
        self.probe(key, |found| found & !MARKS == key)
    }

    fn layout(capacity: usize) -> Layout {
        let size = size_of::<CacheHeader>() + (capacity + TAIL) * size_of::<Bucket>();
        Layout::from_size_align(size, align_of::<CacheHeader>()).expect("a cache fits in memory")
    }

    fn allocate(capacity: usize, outgrown: Self) -> Self {
        let layout = Self::layout(capacity);
        let header = CacheHeader {
            outgrown: outgrown.0.as_ptr().cast(),
            occupied: AtomicU32::new(0),
            far: AtomicU32::new(0),
            record: outgrown.header().record,
            mask: (capacity - 1) * size_of::<Bucket>(),
        };
        // SAFETY: the layout has room for the header and the buckets, and zero is an empty bucket.
        unsafe {
            let memory = NonNull::new(alloc::alloc_zeroed(layout)).unwrap_or_else(|| alloc::handle_alloc_error(layout));
            memory.cast().write(header);
            Self(memory.add(size_of::<CacheHeader>()).cast())
        }
    }

    /// # Safety
    /// The table came from `allocate`, and nothing reads it any more.
    unsafe fn free(self) {
        // SAFETY: the allocation begins with the header.
        unsafe { alloc::dealloc(self.0.cast::<CacheHeader>().sub(1).as_ptr().cast(), Self::layout(self.capacity())) };
    }

    fn occupied(self) -> usize {
        self.header().occupied.load(Relaxed) as usize
    }

    /// Whether the table should grow, given `more` far entries than it has.
    fn has_too_many_far(self, more: usize) -> bool {
        let far = self.header().far.load(Relaxed) as usize + more;
        far * ENTRIES_PER_FAR > self.occupied() && self.capacity() < self.occupied() * SPARSEST
    }

    /// Whether the table should grow sooner than take an entry `distance` past its first bucket.
    fn is_crowded(self, distance: usize) -> bool {
        let can_spare_memory = self.capacity() < SPARSE_CAPACITY && self.occupied() * 4 >= self.capacity();
        distance > 0 && can_spare_memory || distance > NEAR && self.has_too_many_far(1)
    }

    /// Returns false if the table should grow first.
    fn try_store(self, key: usize, entry: Entry, is_choosy: bool) -> bool {
        let bucket = match self.find(key) {
            Ok((bucket, _)) => bucket,
            Err(empty) => {
                let offset = std::ptr::from_ref(empty).addr() - self.0.addr().get();
                let distance = (offset - (key & self.header().mask)) / size_of::<Bucket>();
                let is_last = offset == size_of_val(self.usable_buckets());
                if is_last || self.occupied() * 2 >= self.capacity() || is_choosy && self.is_crowded(distance) {
                    return false;
                }
                // ORDERING: only holders of the runtime lock use these counts.
                let CacheHeader { occupied, far, .. } = self.header();
                occupied.store(occupied.load(Relaxed) + 1, Relaxed);
                far.store(far.load(Relaxed) + u32::from(distance > NEAR), Relaxed);
                empty
            }
        };
        bucket.fill(key, entry);
        true
    }

    fn entries(self) -> impl Iterator<Item = (usize, Entry)> {
        let filled = self.usable_buckets().iter().map(|bucket| (bucket, bucket.key())).filter(|&(_, key)| key != 0);
        filled.map(|(bucket, key)| (key & !MARKS, bucket.entry(key)))
    }

    fn grown(self) -> Self {
        let mut capacity = match self.capacity() {
            0 => FIRST_CAPACITY,
            FIRST_CAPACITY => SECOND_CAPACITY,
            capacity => capacity * 2,
        };
        loop {
            let grown = Self::allocate(capacity, self);
            if self.entries().all(|(key, entry)| grown.try_store(key, entry, false)) && !grown.has_too_many_far(0) {
                return grown;
            }
            // SAFETY: just allocated, and not published.
            unsafe { grown.free() };
            capacity *= 2;
        }
    }
}

/// What a messenger would jump to.
#[inline(always)]
pub fn sendable(class: ClassRef, selector: Sel) -> Option<Imp> {
    let key = selector.key();
    let (bucket, _) = Table::of(class)?.probe(key, |found| found == key).ok()?;
    // SAFETY: the key was read unmarked.
    Some(unsafe { bucket.imp() })
}

#[inline(always)]
pub fn entry(class: ClassRef, selector: Sel) -> Option<Entry> {
    let (bucket, found) = Table::of(class)?.find(selector.key()).ok()?;
    Some(bucket.entry(found))
}

pub fn store(runtime: &mut Runtime, class: ClassRef, selector: Sel, entry: Entry) {
    super::cached_names::insert(runtime, selector);
    let mut table = Table::of(class).expect("the class is registered");
    while !table.try_store(selector.key(), entry, true) {
        table = table.grown();
        // ORDERING: Release pairs with `ClassRef::cache`, and with the messengers, whose loads
        // from the table depend on this pointer.
        class.raw().cache.store(table.0.as_ptr().cast(), Release);
    }
    class.ancestry().take_while(|class| !class.is(Flags::WARM)).for_each(|class| class.set(Flags::WARM));
}

/// The selectors that have an entry now.
pub fn selectors(class: ClassRef) -> impl Iterator<Item = Sel> {
    // SAFETY: only selectors' keys are stored.
    Table::of(class).into_iter().flat_map(Table::entries).map(|(key, _)| unsafe { Sel::from_key(key) })
}

/// The memory that the class's tables take, outgrown ones included.
pub fn bytes(class: ClassRef) -> usize {
    let outgrown = |table: &Table| NonNull::new(table.header().outgrown.cast()).map(Table);
    let tables = std::iter::successors(Table::of(class), outgrown).take_while(|table| table.capacity() != 0);
    tables.map(|table| Table::layout(table.capacity()).size()).sum()
}

/// # Safety
/// No thread uses the class any more.
pub unsafe fn free(class: ClassRef) {
    let mut next = Table::of(class);
    while let Some(table) = next.filter(|table| table.capacity() != 0) {
        next = NonNull::new(table.header().outgrown.cast()).map(Table);
        // SAFETY: every table with a capacity came from `allocate`.
        unsafe { table.free() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::class::OwnClass;
    use crate::model::record::ClassRecord;
    use std::ffi::CString;

    fn distance(table: Table, key: usize) -> usize {
        let Ok((bucket, _)) = table.find(key) else { panic!("the key was stored") };
        (std::ptr::from_ref(bucket).addr() - table.0.addr().get() - (key & table.header().mask)) / size_of::<Bucket>()
    }

    #[test]
    fn selectors_registered_in_runs_have_short_probes() {
        static CLASS: OwnClass = OwnClass::new(std::ptr::null());
        let name = |number| Sel::register(&CString::new(format!("inRun{number}")).unwrap()).key();
        let keys: Vec<_> = (0..60_000).map(name).collect();
        for (run, period) in [(120, 1_021), (120, 1_311), (2_000, 7_000), (30, 9_000), (1, 64), (1, 1_024)] {
            let record = ClassRecord::leak(CLASS.class(), Default::default());
            let mut table = Table(NonNull::new(record.empty_cache().cast()).unwrap());
            let used: Vec<_> = keys.chunks(period).flat_map(|chunk| chunk.iter().take(run)).collect();
            for &&key in &used {
                while !table.try_store(key, Entry::Absent, true) {
                    table = table.grown();
                }
            }
            let far = used.iter().filter(|&&&key| distance(table, key) > NEAR).count();
            assert!(far * 100 <= used.len(), "{far} of {} are far in runs of {run}", used.len());
            assert!(table.capacity() <= used.len() * SPARSEST, "{} buckets in runs of {run}", table.capacity());
        }
    }
}
