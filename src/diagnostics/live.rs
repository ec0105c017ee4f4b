//! Every object, heap block and `__block` variable that has been allocated and not freed.
//!
//! The table has a record for each 32 bytes of the address space, and is mapped as it is needed. It takes no
//! lock, so it is whole wherever a signal or a report stops a thread.

use super::sites::List;
use crate::arch::machine::without_tag;
use crate::sys::pages;
use objc_report::process::{Allocation, Kind};
use std::ops::Range;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32};

/// No two allocations start closer together.
const GRANULE: usize = 32;
const RECORDS: usize = 1 << 16;
const LEAVES: usize = 1 << 14;
const BRANCHES: usize = 1 << 13;

// A record's shape is its size, its kind, whether it has a history, and where in its granule it starts.
const KIND_SHIFT: u32 = Allocation::LARGEST_SIZE.count_ones();
const KINDS: [Kind; 4] = [Kind::Instance, Kind::FoundationInstance, Kind::Block, Kind::Variable];
const IS_LIVE: u32 = 4 << KIND_SHIFT;
const HAS_HISTORY: u32 = 8 << KIND_SHIFT;
const PLACE_SHIFT: u32 = KIND_SHIFT + 4;

/// ORDERING: only an allocation's owners write its record. The Release of `shape` puts the other fields
/// before it, for the copy of the process that reads them.
pub struct Record {
    shape: AtomicU32,
    site: AtomicU32,
    born: AtomicU32,
    detail: AtomicU32,
}

type Leaf = [Record; RECORDS];
type Branch = [AtomicPtr<Leaf>; LEAVES];

static TABLE: [AtomicPtr<Branch>; BRANCHES] = [const { AtomicPtr::new(std::ptr::null_mut()) }; _];

// ORDERING: these guard no data.
static CLOCK: AtomicU32 = AtomicU32::new(0);
static HAS_GAPS: AtomicBool = AtomicBool::new(false);

#[inline(always)]
fn follow<T>(link: &AtomicPtr<T>) -> Option<&'static T> {
    // SAFETY: it is null, or zeroed pages that are never unmapped, and zeroes are a valid leaf or branch.
    // ORDERING: Acquire pairs with `extend`.
    unsafe { link.load(Acquire).as_ref() }
}

#[cold]
fn extend<T>(link: &AtomicPtr<T>) -> Option<&'static T> {
    let new = pages::map(size_of::<T>(), libc::MAP_PRIVATE);
    if link.compare_exchange(std::ptr::null_mut(), new.cast(), AcqRel, Acquire).is_err() {
        // SAFETY: another thread's pages took their place.
        unsafe { pages::unmap(new, size_of::<T>()) };
    }
    follow(link)
}

#[inline(always)]
fn place_for(address: usize, may_extend: bool) -> Option<&'static Record> {
    let index = without_tag(address) / GRANULE;
    let link = TABLE.get(index / RECORDS / LEAVES)?;
    let link = &follow(link).or_else(|| may_extend.then(|| extend(link))?)?[index / RECORDS % LEAVES];
    Some(&follow(link).or_else(|| may_extend.then(|| extend(link))?)?[index % RECORDS])
}

fn place_bits(address: usize) -> u32 {
    ((address % GRANULE / 8) as u32) << PLACE_SHIFT
}

/// It ticks at each allocation, and wraps.
pub fn now() -> u32 {
    CLOCK.load(Relaxed)
}

/// Whether the system has refused memory for some record.
pub fn has_gaps() -> bool {
    HAS_GAPS.load(Relaxed)
}

pub fn add(kind: Kind, address: usize, size: usize, site: List, has_history: bool) {
    let Some(record) = place_for(address, true) else { return HAS_GAPS.store(true, Relaxed) };
    let born = CLOCK.fetch_add(1, Relaxed);
    record.site.store(site.number(), Relaxed);
    record.born.store(born, Relaxed);
    record.detail.store(if kind == Kind::Block { 0 } else { born }, Relaxed);
    let size = size.min(Allocation::LARGEST_SIZE as usize) as u32;
    let marks = IS_LIVE | if has_history { HAS_HISTORY } else { 0 };
    record.shape.store(size | (kind as u32) << KIND_SHIFT | marks | place_bits(address), Release);
}

/// Takes any word.
#[inline]
pub fn find(address: usize) -> Option<&'static Record> {
    let is_its = |shape: u32| shape & (IS_LIVE | !0 << PLACE_SHIFT) == IS_LIVE | place_bits(address);
    place_for(address, false).filter(|record| address.is_multiple_of(8) && is_its(record.shape.load(Relaxed)))
}

impl Record {
    pub fn kind(&self) -> Kind {
        KINDS[(self.shape.load(Relaxed) >> KIND_SHIFT) as usize % KINDS.len()]
    }

    pub fn size(&self) -> u32 {
        self.shape.load(Relaxed) & Allocation::LARGEST_SIZE
    }

    pub fn site(&self) -> List {
        List::numbered(self.site.load(Relaxed))
    }

    pub fn has_history(&self) -> bool {
        self.shape.load(Relaxed) & HAS_HISTORY != 0
    }

    pub fn note_retain(&self) {
        if matches!(self.kind(), Kind::Instance | Kind::FoundationInstance) {
            self.detail.store(now(), Relaxed);
        }
    }

    /// For a block: the offsets of the captures that it owns.
    pub fn set_captures(&self, captures: List) {
        self.detail.store(captures.number(), Relaxed);
    }

    /// The rest can still be read, until the memory is freed.
    pub fn end(&self) {
        self.shape.store(self.shape.load(Relaxed) & !IS_LIVE, Relaxed);
    }
}

/// With the first address that each describes.
fn leaves() -> impl Iterator<Item = (usize, &'static Leaf)> {
    let branches = TABLE.iter().enumerate().filter_map(|(index, link)| Some((index * LEAVES, follow(link)?)));
    let links = branches.flat_map(|(first, branch)| (first..).zip(branch));
    links.filter_map(|(index, link)| Some((index * RECORDS * GRANULE, follow(link)?)))
}

/// The table's own memory.
pub fn extents() -> impl Iterator<Item = Range<usize>> {
    leaves().map(|(_, leaf)| leaf.as_ptr().addr()..leaf.as_ptr_range().end.addr())
}

/// A time as a number that orders the latest 2³² ticks, and is never zero among them.
pub fn unwrapped(time: u32) -> u32 {
    time.wrapping_sub(now()).wrapping_sub(1)
}

/// Lowest first. It leaves their owners to the caller.
pub fn for_each(visit: &mut dyn FnMut(Allocation)) {
    for (first, leaf) in leaves() {
        for (granule, record) in (first..).step_by(GRANULE).zip(leaf) {
            let (shape, kind, detail) = (record.shape.load(Relaxed), record.kind(), record.detail.load(Relaxed));
            if shape & IS_LIVE != 0 {
                let (address, born) =
                    (granule + (shape >> PLACE_SHIFT) as usize * 8, unwrapped(record.born.load(Relaxed)));
                let detail = if kind == Kind::Block { detail } else { unwrapped(detail) };
                visit(Allocation {
                    address,
                    kind,
                    size: record.size(),
                    site: record.site().number(),
                    born,
                    detail,
                    owners: 0,
                });
            }
        }
    }
}
