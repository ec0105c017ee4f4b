//! UTF-8 copies of the literals that are stored in another form.
//!
//! A literal's C string should last as long as the literal, with or without a pool, so each is
//! converted once and kept. Only compilers make literals, which bounds the table. It takes no lock,
//! so `fork` cannot catch it half changed.

use crate::tsan;
use std::ptr::null_mut;
use std::slice;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

/// Followed by `length` bytes and a zero. Never changed or freed once it is in a bucket.
struct Entry {
    next: *mut Entry,
    key: usize,
    length: usize,
}

const BUCKET_BITS: u32 = 9;

static BUCKETS: [AtomicPtr<Entry>; 1 << BUCKET_BITS] = [const { AtomicPtr::new(null_mut()) }; 1 << BUCKET_BITS];

/// The text for `key`, made from `characters` on first use. None if there is no memory.
pub fn get_or_make(key: usize, characters: impl Iterator<Item = char> + Clone) -> Option<&'static [u8]> {
    // Packed literals differ in their top bits, and addresses in their bottom ones.
    let mixed = (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bucket = &BUCKETS[mixed >> (usize::BITS - BUCKET_BITS)];
    loop {
        // ORDERING: Acquire pairs with the exchange below, and makes the entries' contents visible.
        let first = bucket.load(Acquire);
        tsan::acquire(bucket);
        // SAFETY: a bucket leads only to finished entries.
        if let Some(text) = unsafe { find(first, key) } {
            return Some(text);
        }
        let entry = make(first, key, characters.clone())?;
        tsan::release(bucket);
        // ORDERING: Release pairs with the load above.
        if bucket.compare_exchange(first, entry, Release, Acquire).is_err() {
            // SAFETY: the entry came from calloc, and no other thread has seen it.
            unsafe { libc::free(entry.cast()) };
        }
    }
}

/// # Safety
/// `entry` is null or starts a chain of finished entries.
unsafe fn find(mut entry: *mut Entry, key: usize) -> Option<&'static [u8]> {
    // SAFETY: the caller's promise; the text follows its entry.
    unsafe {
        while entry.as_ref()?.key != key {
            entry = (*entry).next;
        }
        Some(slice::from_raw_parts(entry.add(1).cast(), (*entry).length))
    }
}

fn make(next: *mut Entry, key: usize, characters: impl Iterator<Item = char> + Clone) -> Option<*mut Entry> {
    let length = characters.clone().map(char::len_utf8).sum();
    // SAFETY: the allocation is checked, and has room for the entry, the text and a zero.
    unsafe {
        let entry = libc::calloc(1, size_of::<Entry>() + length + 1).cast::<Entry>();
        if entry.is_null() {
            return None;
        }
        entry.write(Entry { next, key, length });
        let mut end = entry.add(1).cast::<u8>();
        for character in characters {
            let mut buffer = [0; 4];
            let bytes = character.encode_utf8(&mut buffer);
            end.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
            end = end.add(bytes.len());
        }
        Some(entry)
    }
}
