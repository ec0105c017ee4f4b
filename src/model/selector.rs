//! Selectors: one record for each name, and the types that the name has been seen with.
//!
//! A `SEL` points to two words: its name's key, and its types or null. Compilers emit one for each
//! use in an image, with the name's text in the first word; registering replaces that. The key is
//! the scrambled address of the name's own record, which is also its canonical, untyped selector.
//!
//! # Keys
//! - The low four bits are clear, for the caches' marks.
//! - The bits above those pick a cache bucket. Names registered in a run get buckets far apart, so
//!   that runs which overlap in a cache do not make one long chain.
//! - A key is never an address, so an object's first word tells it from a selector.

mod identity;

use super::shared_table::{Entry, SharedTable, hash_name};
use super::{encoding, known};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::sys::debugger::{self, describe};
use crate::sys::image::Image;
use crate::sys::lock::{Mutex, MutexGuard, Rank};
use crate::sys::{Text, hash_of, new_map, pages};
use memoffset::offset_of;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::{self, NonNull, null_mut};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};
use std::{fmt, iter};

/// No user address has bit 63 on x86_64, or bit 55 on aarch64. `x86_64.s` tests the first.
const NOT_AN_ADDRESS: usize = 1 << 63 | 1 << 55;
/// Odd, and far from every simple fraction of each power of two that a cache's size is likely to be.
const SPREAD: u32 = 25_167;
const SPREAD_INVERSE: u32 = 2_457_826_479;

const _: () = assert!(SPREAD.wrapping_mul(SPREAD_INVERSE) == 1);

#[inline(always)]
fn scramble(word: usize, factor: u32) -> usize {
    (word & !(u32::MAX as usize) | (word as u32).wrapping_mul(factor) as usize) ^ NOT_AN_ADDRESS
}

#[inline(always)]
fn record_address(key: usize) -> usize {
    scramble(key, SPREAD_INVERSE)
}

#[repr(C)]
pub struct RawSelector {
    /// A pointer only while it holds the text that a compiler put there.
    key: AtomicPtr<c_char>,
    types: Option<Text<'static>>,
}

impl RawSelector {
    #[inline(always)]
    fn key(&self) -> usize {
        // ORDERING: written before the selector is published, or before its image's code runs.
        self.key.load(Relaxed).addr()
    }
}

/// Aligned so that the low bits of a key are free for the caches' marks.
#[repr(C, align(16))]
pub struct Name {
    selector: RawSelector,
    text: Text<'static>,
    /// With two bits for [`identity`].
    len: AtomicU32,
    hash: AtomicU32,
    /// Most names are only ever seen with one signature, which then needs no record.
    first_types: AtomicPtr<c_char>,
    variants: AtomicPtr<Variant>,
}

describe!(selector { marks: NOT_AN_ADDRESS, inverse: SPREAD_INVERSE, text: offset_of!(Name, text) });

/// A name with one spelling of types.
#[repr(C)]
struct Variant {
    selector: RawSelector,
    /// The one before it of the same name.
    next: Option<&'static Variant>,
    hash: u32,
}

impl Variant {
    fn selector(&'static self) -> Sel {
        Sel(NonNull::from(self).cast())
    }
}

impl Entry for Variant {
    fn hash(&self) -> u32 {
        self.hash
    }
}

/// Written under [`ARENA`]'s lock.
static VARIANTS: SharedTable<Variant> = SharedTable::new();

fn hash_variant(key: usize, types: Text<'_>) -> u32 {
    hash_of((key, types.bytes()))
}

impl Name {
    /// It has no key until it is published.
    pub(super) const fn new(text: Text<'static>, len: usize) -> Self {
        Self {
            selector: RawSelector { key: AtomicPtr::new(null_mut()), types: None },
            text,
            len: AtomicU32::new(len as u32),
            hash: AtomicU32::new(0),
            first_types: AtomicPtr::new(null_mut()),
            variants: AtomicPtr::new(null_mut()),
        }
    }

    /// The caller holds [`ARENA`]'s lock.
    fn publish(&'static self, hash: u32) {
        let key = scramble(ptr::from_ref(self).expose_provenance(), SPREAD);
        // ORDERING: the table's Release passes both on to `find`.
        self.selector.key.store(ptr::without_provenance_mut(key), Relaxed);
        self.hash.store(hash, Relaxed);
        NAMES.insert(self);
    }

    pub(super) const fn selector(&'static self) -> Sel {
        Sel(NonNull::from_ref(self).cast())
    }

    #[inline(always)]
    fn bytes(&self) -> &'static [u8] {
        // ORDERING: these bits never change.
        let len = self.len.load(Relaxed) & identity::LENGTH;
        // SAFETY: `text` is at least that long.
        unsafe { std::slice::from_raw_parts(self.text.as_ptr().cast(), len as usize) }
    }

    fn first_types(&self) -> Option<Text<'static>> {
        // SAFETY: only `note_types` stores here, and it stores a lasting string.
        // ORDERING: Acquire pairs with that store.
        unsafe { Text::from_ptr(self.first_types.load(Acquire)) }
    }

    fn variants(&self) -> impl Iterator<Item = Sel> + use<> {
        // SAFETY: variants are never freed. ORDERING: Acquire pairs with `add_variant`.
        let first = unsafe { self.variants.load(Acquire).as_ref() };
        iter::successors(first, |variant| variant.next).map(Variant::selector)
    }

    fn variant(&self, types: Text<'_>) -> Option<Sel> {
        let newest = self.variants().next()?;
        let matches = |variant: &RawSelector| variant.types.is_some_and(|own| own == types);
        // Few names have a second variant, and this saves hashing the types of the rest.
        if matches(newest.raw()) {
            return Some(newest);
        }
        let (key, hash) = (newest.key(), hash_variant(newest.key(), types));
        let found = VARIANTS.find(hash, |variant| variant.selector.key() == key && matches(&variant.selector));
        found.map(Variant::selector)
    }

    /// The lasting copy of `types`, if the name has been seen with that very spelling.
    fn known_spelling(&self, types: Text<'_>) -> Option<Text<'static>> {
        self.first_types().filter(|&first| first == types).or_else(|| self.variant(types)?.types())
    }
}

impl Entry for Name {
    fn hash(&self) -> u32 {
        self.hash.load(Relaxed)
    }
}

/// A registered selector. Two are equal if their names are.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Sel(NonNull<RawSelector>);

// SAFETY: a selector never changes once registered, and is never freed.
unsafe impl Send for Sel {}
// SAFETY: as for `Send`.
unsafe impl Sync for Sel {}

impl Sel {
    /// The canonical selector for `name`, which is copied if new.
    #[inline]
    pub fn register(name: &CStr) -> Self {
        let name = name.to_bytes();
        let hash = hash_name(name);
        find(name, hash).unwrap_or_else(|| register_copy(name, hash)).selector()
    }

    /// Like [`Self::register`], but makes nothing.
    pub fn find(name: &CStr) -> Option<Self> {
        let name = name.to_bytes();
        find(name, hash_name(name)).map(Name::selector)
    }

    #[inline(always)]
    fn raw(self) -> &'static RawSelector {
        // SAFETY: selectors are never freed.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline(always)]
    pub fn key(self) -> usize {
        self.raw().key()
    }

    /// The address of the canonical selector, which is not read.
    #[inline(always)]
    pub fn canonical_address(self) -> usize {
        record_address(self.key())
    }

    #[inline(always)]
    fn record(self) -> &'static Name {
        // SAFETY: a registered selector's key comes from its name's record, which `publish` exposed.
        unsafe { &*ptr::with_exposed_provenance(self.canonical_address()) }
    }

    /// # Safety
    /// `key` came from [`Self::key`].
    pub unsafe fn from_key(key: usize) -> Self {
        // SAFETY: a key leads to a record, which begins with a selector.
        Self(unsafe { NonNull::new_unchecked(ptr::with_exposed_provenance_mut(record_address(key))) })
    }

    #[inline(always)]
    pub fn canonical(self) -> Self {
        self.record().selector()
    }

    pub fn name(self) -> Text<'static> {
        self.record().text
    }

    #[inline]
    pub fn types(self) -> Option<Text<'static>> {
        self.raw().types
    }

    /// Each signature that the name has been seen with, leaving out mere respellings.
    pub fn signatures(self) -> impl Iterator<Item = Text<'static>> {
        let name = self.record();
        let is_alone = name.variants().next().is_none();
        let mut seen = new_map();
        name.first_types().into_iter().chain(name.variants().filter_map(Sel::types)).filter(move |types| {
            // A malformed signature equals only itself.
            let identity = || encoding::normal_signature(types.bytes()).ok_or(types.bytes());
            is_alone || seen.insert(identity(), ()).is_none()
        })
    }

    /// The selector of this name with exactly these types, which are copied if new.
    pub fn with_types(self, types: Text<'_>) -> Self {
        let name = self.record();
        name.variant(types).unwrap_or_else(|| {
            let lasting = self.lasting_types(types);
            let mut selectors = Selectors::lock();
            name.variant(types).unwrap_or_else(|| selectors.add_variant(name, lasting))
        })
    }

    /// What a query gives as the name of a method that has these types.
    #[inline(always)]
    pub fn as_method_name(self, types: Option<Text<'_>>, dialect: Dialect) -> Self {
        match types {
            Some(types) if dialect.has(Behaviour::MethodNamesAreTyped) => self.with_signature(types),
            _ => self.untyped(),
        }
    }

    /// Records that the name is used with `types`, and returns a copy that is never freed.
    pub fn lasting_types(self, types: Text<'_>) -> Text<'static> {
        self.record().known_spelling(types).unwrap_or_else(|| {
            let mut selectors = Selectors::lock();
            let copy = selectors.0.copy_text(types.bytes());
            selectors.note_types(self, copy);
            copy
        })
    }

    /// lldb compiles an expression's selectors as gnustep-2 does, into memory of its own, and registers
    /// none. This registers such a one, before its first word can be taken for a key.
    #[inline(always)]
    pub fn adopt_if_from_debugger(self) {
        #[cold]
        #[inline(never)]
        fn adopt(selector: Sel) {
            let word = &selector.raw().key;
            let name = word.load(Relaxed);
            if Image::at(selector.address()).is_none() && pages::is_readable(name.addr()) && debugger::is_attached() {
                // SAFETY: until it is registered, a selector's first word is its name.
                let key = Sel::register(unsafe { CStr::from_ptr(name) }).key();
                word.store(ptr::without_provenance_mut(key), Relaxed);
            }
        }

        if self.key() & NOT_AN_ADDRESS == 0 {
            adopt(self);
        }
    }

    /// Whether `word`, the first of something that may be a selector, is a key.
    pub fn is_own(word: usize) -> bool {
        Selectors::lock().owns(word)
    }
}

impl PartialEq for Sel {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Display for Sel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name().fmt(formatter)
    }
}

/// Written under [`ARENA`]'s lock.
static NAMES: SharedTable<Name> = SharedTable::new();

#[inline(always)]
fn find(name: &[u8], hash: u32) -> Option<&'static Name> {
    NAMES.find(hash, |known| known.hash() == hash && known.bytes() == name)
}

#[cold]
fn register_copy(name: &[u8], hash: u32) -> &'static Name {
    let mut selectors = Selectors::lock();
    find(name, hash).unwrap_or_else(|| {
        let copy = selectors.0.copy_text(name);
        selectors.add_name(copy, name.len(), hash)
    })
}

pub static ARENA: Mutex<Arena> = Mutex::new(Rank::Leaf, Arena { chunks: Vec::new(), records: &mut [], text: &mut [] });

/// Memory for names, which is never freed.
pub struct Arena {
    /// Where records are, to tell a key from the text that an unregistered selector holds.
    chunks: Vec<Range<usize>>,
    records: &'static mut [MaybeUninit<u128>],
    text: &'static mut [MaybeUninit<u8>],
}

impl Arena {
    /// Places a record after `gap` unused units of 16 bytes.
    fn place<T>(&mut self, gap: usize, value: T) -> &'static T {
        let units = gap + size_of::<T>().div_ceil(size_of::<u128>());
        if self.records.len() < units {
            self.records = Box::leak(Box::new_uninit_slice(4096 << self.chunks.len().min(10)));
            let span = self.records.as_ptr_range();
            self.chunks.push(span.start.addr()..span.end.addr());
        }
        let record = self.records.split_off_mut(..units).expect("room was made")[gap..].as_mut_ptr().cast::<T>();
        // SAFETY: these units are ours alone, hold a `T`, are 16-aligned and are never freed.
        unsafe {
            record.write(value);
            &*record
        }
    }

    fn copy_text(&mut self, bytes: &[u8]) -> Text<'static> {
        if self.text.len() <= bytes.len() {
            self.text = Box::leak(Box::new_uninit_slice(bytes.len() + 16 * 1024));
        }
        let copy = self.text.split_off_mut(..=bytes.len()).expect("room was made");
        copy[..bytes.len()].write_copy_of_slice(bytes);
        copy[bytes.len()].write(0);
        // SAFETY: just filled and terminated, and never freed.
        unsafe { Text::from_ptr(copy.as_ptr().cast()) }.expect("a slice is not null")
    }
}

/// The selector table's lock, which a loader holds for a whole image.
pub struct Selectors(MutexGuard<'static, Arena>);

impl Selectors {
    pub fn lock() -> Self {
        let selectors = Self(ARENA.lock());
        if NAMES.is_empty() {
            for name in &known::NAMES {
                name.publish(hash_name(name.bytes()));
            }
        }
        selectors
    }

    pub fn expect(&mut self, more: usize) {
        NAMES.expect(more);
    }

    /// How many names there are, and the bytes that their records take.
    pub fn usage(&self) -> (usize, usize) {
        let reserved: usize = self.0.chunks.iter().map(Range::len).sum();
        (NAMES.iter().count(), reserved - size_of_val(self.0.records))
    }

    fn owns(&self, word: usize) -> bool {
        let address = record_address(word);
        known::index_of(address).is_some() || self.0.chunks.iter().rev().any(|chunk| chunk.contains(&address))
    }

    fn add_name(&mut self, text: Text<'static>, len: usize, hash: u32) -> &'static Name {
        // A key's low bits pick its cache bucket. Records are three units long, so neighbours
        // never collide, and the odd gap keeps names that are a round number apart from doing so.
        let gap = usize::from(hash >> 29 == 0);
        let name = self.0.place(gap, Name::new(text, len));
        name.publish(hash);
        name
    }

    fn add_variant(&mut self, name: &'static Name, types: Text<'static>) -> Sel {
        let key = name.selector.key();
        let selector = RawSelector { key: AtomicPtr::new(ptr::without_provenance_mut(key)), types: Some(types) };
        // SAFETY: variants are never freed.
        let next = unsafe { name.variants.load(Relaxed).as_ref() };
        let variant = self.0.place(0, Variant { selector, next, hash: hash_variant(key, types) });
        self.offer(variant.selector());
        VARIANTS.insert(variant);
        // ORDERING: Release pairs with the Acquire in `Name::variants`.
        name.variants.store(ptr::from_ref(variant).cast_mut(), Release);
        variant.selector()
    }

    /// The canonical selector for a name in an image.
    pub fn intern(&mut self, text: Text<'static>) -> Sel {
        let bytes = text.bytes();
        let hash = hash_name(bytes);
        find(bytes, hash).unwrap_or_else(|| self.add_name(text, bytes.len(), hash)).selector()
    }

    pub fn note_types(&mut self, selector: Sel, types: Text<'static>) {
        let name = selector.record();
        if name.first_types().is_none() {
            // ORDERING: Release pairs with the Acquire in `Name::first_types`.
            name.first_types.store(types.as_ptr().cast_mut(), Release);
        } else if name.known_spelling(types).is_none() {
            self.add_variant(name, types);
        }
    }

    /// Registers a selector that a compiler emitted. Does nothing to one already registered, and
    /// gives nothing for a placeholder.
    pub fn adopt(&mut self, raw: &'static RawSelector, dialect: Dialect) -> Option<Sel> {
        let selector = Sel(NonNull::from(raw));
        let word = raw.key.load(Relaxed);
        if !self.owns(word.addr()) {
            // SAFETY: until it is registered, a selector's first word is its name or null.
            let canonical = self.intern(unsafe { Text::from_ptr(word) }?);
            raw.key.store(ptr::without_provenance_mut(canonical.key()), Relaxed);
            if raw.types.is_none_or(|types| canonical.record().known_spelling(types).is_none()) {
                if dialect.has(Behaviour::CompiledSelectorsComeFirst) {
                    self.offer(selector);
                }
                raw.types.into_iter().for_each(|types| self.note_types(canonical, types));
            }
        }
        Some(selector)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_one_canonical_selector() {
        let first = Sel::register(c"canonical:");
        let typed = first.with_types(Text::new(c"v24@0:8i16"));
        assert_eq!(Sel::register(c"canonical:").address(), first.address());
        assert_eq!(typed.canonical().address(), first.address());
        assert_eq!(first.with_types(Text::new(c"v24@0:8i16")).address(), typed.address());
        assert_eq!(Sel::register(c"retain").address(), known::RETAIN.address());
    }

    #[test]
    fn a_key_is_no_address_and_leads_back() {
        for selector in [Sel::register(c"scrambled"), known::RETAIN] {
            assert!(Sel::is_own(selector.key()) && !Sel::is_own(selector.address()));
            assert_eq!(selector.key() & (NOT_AN_ADDRESS | 15), NOT_AN_ADDRESS);
            assert_eq!(selector.canonical_address(), selector.address());
        }
    }

    #[test]
    fn respelled_signatures_count_once() {
        let selector = Sel::register(c"respelled:");
        for types in [c"v24@0:8i16", c"v@:i", c"v24@0:8d16"] {
            selector.with_types(Text::new(types));
        }
        assert_eq!(selector.signatures().count(), 2);
    }
}
