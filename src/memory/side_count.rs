//! Counts for objects that have no header, in records that are found by the object's address.
//!
//! An object that the runtime got from `malloc` has a record for its whole life. Any other has one
//! only while there is something to know: a second owner, a weak reference, or that it is dying.
//! Nothing here touches the object or runs user code.

use super::count::{Count, Generation, State};
use crate::arch::machine::without_tag;
use crate::sys::address_map::{NEIGHBOURHOOD, scatter};
use crate::sys::debugger::describe;
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, fatal, new_map};
use memoffset::offset_of;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub const STRIPES: usize = 64;
/// Below this many records, a stripe that empties keeps their memory.
const KEPT_RECORDS: usize = 64;

/// Where a record is: its stripe in the low bits, and its index there above them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RecordNumber(pub usize);

impl RecordNumber {
    pub const COUNT: usize = 1 << 34;

    pub fn stripe(self) -> usize {
        self.0 % STRIPES
    }

    fn index(self) -> usize {
        self.0 / STRIPES
    }
}

struct Record {
    count: Count,
    /// Inverted, so that a leak checker does not take it for an owner.
    address: usize,
    /// If the runtime got the memory from `malloc`: how far into that the object is.
    padding: Option<u32>,
}

#[repr(align(64))]
pub struct Stripe {
    /// By [`key`].
    indices: Map<usize, usize>,
    records: Vec<Record>,
    /// Has room for every record, so that freeing needs no memory.
    unused: Vec<usize>,
    /// Where a new record starts: past every generation that a dropped one had.
    generation: Option<Generation>,
}

pub static TABLE: [Mutex<Stripe>; STRIPES] = [const { Mutex::new(Rank::Memory, Stripe::EMPTY) }; STRIPES];

describe!(side {
    stripes: STRIPES,
    stripe_size: size_of::<Mutex<Stripe>>(),
    records: Mutex::<Stripe>::DATA + offset_of!(Stripe, records),
    record_size: size_of::<Record>(),
    count: offset_of!(Record, count),
    inverted_address: offset_of!(Record, address);
    table: TABLE,
});

// ORDERING: whoever asks about an object owns it, so what gave it a record happened before.
static IS_IN_USE: [AtomicBool; STRIPES] = [const { AtomicBool::new(false) }; STRIPES];
static HAS_HAD_ALLOCATIONS: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn stripe_of(address: usize) -> usize {
    scatter(without_tag(address) / NEIGHBOURHOOD) >> (usize::BITS - STRIPES.ilog2())
}

fn key(address: usize) -> usize {
    !without_tag(address)
}

impl Stripe {
    const EMPTY: Self = Self { indices: new_map(), records: Vec::new(), unused: Vec::new(), generation: None };

    fn index_of(&self, address: usize) -> Option<usize> {
        self.indices.get(&key(address)).copied()
    }

    fn index_of_or_insert(&mut self, address: usize) -> usize {
        let index = self.index_of(address).or_else(|| self.insert(address));
        index.unwrap_or_else(|| fatal!("out of memory for the count of the object at {address:#x}"))
    }

    /// None if there is no memory.
    fn insert(&mut self, address: usize) -> Option<usize> {
        self.indices.try_reserve(1).ok()?;
        let index = self.unused.pop().or_else(|| {
            let index = Some(self.records.len()).filter(|&index| index < RecordNumber::COUNT / STRIPES)?;
            self.records.try_reserve(1).and(self.unused.try_reserve(index + 1)).ok()?;
            let count = Count::unused(self.generation.unwrap_or(Generation::FIRST));
            self.records.push(Record { count, address: !0, padding: None });
            Some(index)
        })?;
        // SAFETY: the record is new, or came off the list of unused ones.
        unsafe { self.records[index].count.begin() };
        self.records[index].address = !address;
        if self.indices.is_empty() {
            IS_IN_USE[stripe_of(address)].store(true, Relaxed);
        }
        self.indices.insert(key(address), index);
        Some(index)
    }

    fn remove(&mut self, address: usize) -> Option<State> {
        let index = self.indices.remove(&key(address))?;
        let record = &mut self.records[index];
        let last = record.count.state();
        record.padding = None;
        // SAFETY: only this stripe's lock reaches the count, and no address leads to it any more.
        if unsafe { record.count.end() } != Generation::SPENT {
            self.unused.push(index);
        }
        if self.indices.is_empty() {
            IS_IN_USE[stripe_of(address)].store(false, Relaxed);
            self.shrink();
        }
        Some(last)
    }

    /// Once generations are half spent the records stay, so that each can use up its own.
    fn shrink(&mut self) {
        let generations = self.records.iter().map(|record| record.count.state().generation());
        if self.records.len() > KEPT_RECORDS
            && let Some(latest) = generations.max().filter(|&latest| latest < Generation::HALF_SPENT)
        {
            *self = Self { generation: Some(latest), ..Self::EMPTY };
        }
    }

    fn change<R>(&mut self, address: usize, index: usize, change: impl FnOnce(&Count) -> R) -> R {
        let record = &self.records[index];
        let result = change(&record.count);
        let state = record.count.state();
        if record.padding.is_none() && state.is_blank() {
            self.remove(address);
        }
        result
    }
}

/// False if `address` surely has no record. Takes no lock.
#[inline(always)]
pub fn may_have_record(address: usize) -> bool {
    IS_IN_USE[stripe_of(address)].load(Relaxed)
}

/// Runs `change` on the object's count, which has one owner if nothing is known of it.
#[inline(never)]
pub fn with_count<R>(address: usize, change: impl FnOnce(&Count) -> R) -> R {
    let mut stripe = TABLE[stripe_of(address)].lock();
    let index = stripe.index_of_or_insert(address);
    stripe.change(address, index, change)
}

/// Like [`with_count`], if the object has a record.
#[inline(never)]
pub fn with_existing_count<R>(address: usize, change: impl FnOnce(&Count) -> R) -> Option<R> {
    let mut stripe = may_have_record(address).then(|| TABLE[stripe_of(address)].lock())?;
    let index = stripe.index_of(address)?;
    Some(stripe.change(address, index, change))
}

/// What a weak reference to the object is to name. None if the object is dying.
pub fn note_weak_reference(address: usize) -> Option<(RecordNumber, Generation)> {
    let mut stripe = TABLE[stripe_of(address)].lock();
    let index = stripe.index_of_or_insert(address);
    let generation = stripe.records[index].count.note_weak_reference()?;
    Some((RecordNumber(index * STRIPES + stripe_of(address)), generation))
}

/// The object's record, whose generation no later object will have there.
pub fn reserve(address: usize) -> RecordNumber {
    let mut stripe = TABLE[stripe_of(address)].lock();
    let index = stripe.index_of_or_insert(address);
    stripe.records[index].count.reserve_generation();
    RecordNumber(index * STRIPES + stripe_of(address))
}

/// See [`Count::revive`]. Another record may be in the same generation, so it must be this one.
pub fn revive(address: usize, number: RecordNumber, before: State) {
    if let Some(mut stripe) = may_have_record(address).then(|| TABLE[number.stripe()].lock())
        && stripe.index_of(address) == Some(number.index())
    {
        stripe.change(address, number.index(), |count| count.revive(before));
    }
}

/// Runs `then` on the record's object and count, unless the record has left `generation`.
pub fn follow<R>(number: RecordNumber, generation: Generation, then: impl FnOnce(usize, &Count) -> R) -> Option<R> {
    let stripe = TABLE[number.stripe()].lock();
    let record = stripe.records.get(number.index()).filter(|record| record.count.state().generation() == generation)?;
    Some(then(!record.address, &record.count))
}

/// Starts the record of an object that the runtime will free. None if there is no memory for it.
///
/// # Safety
/// The object lies `padding` bytes into new memory from `malloc`.
pub unsafe fn note_allocated(address: usize, padding: u32) -> Option<()> {
    HAS_HAD_ALLOCATIONS.store(true, Relaxed);
    let mut stripe = TABLE[stripe_of(address)].lock();
    stripe.remove(address);
    let index = stripe.insert(address)?;
    stripe.records[index].padding = Some(padding);
    Some(())
}

/// What [`note_allocated`] was given, if the object came from there.
#[inline(never)]
pub fn padding_of(address: usize) -> Option<usize> {
    let may_be_allocated = HAS_HAD_ALLOCATIONS.load(Relaxed) && may_have_record(address);
    let stripe = may_be_allocated.then(|| TABLE[stripe_of(address)].lock())?;
    let index = stripe.index_of(address)?;
    stripe.records[index].padding.map(|padding| padding as usize)
}

/// Drops the object's record, which makes every weak reference to it nil. Returns its last state.
pub fn remove(address: usize) -> Option<State> {
    may_have_record(address).then(|| TABLE[stripe_of(address)].lock().remove(address))?
}
