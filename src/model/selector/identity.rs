//! Which of a name's many selectors a query gives, for programs that compare them with `==`.
//!
//! The untyped one is the name's own record, unless an image of GCC's dialect brought one before any
//! had been given out. Only an image of Apple's ABI that uses the name can change it again. A typed one
//! is the first that was registered with its signature, whatever the frame offsets and qualifiers.

use super::{Name, RawSelector, Sel, Selectors};
use crate::model::shared_table::{Entry, SharedTable};
use crate::sys::{Text, hash_of};
use std::ptr::NonNull;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

// The top bits of a name's length. If both are set, the first counts.
const GIVES_ITSELF: u32 = 1 << 31;
const GIVES_COMPILED: u32 = 1 << 30;
pub(super) const LENGTH: u32 = GIVES_COMPILED - 1;

/// The first selector of each name and signature. It may lack the signature that a name was first
/// seen with, which needs no selector until one is asked for. Written under the arena's lock.
static FIRST: SharedTable<RawSelector> = SharedTable::new();

impl Entry for RawSelector {
    fn hash(&self) -> u32 {
        hash(self.key(), self.types)
    }
}

/// A signature without its offsets and qualifiers. Inside brackets and quotes every byte counts.
fn essence(types: Text<'_>) -> impl Iterator<Item = u8> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    types.bytes().iter().copied().filter(move |byte| {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_ornament = matches!(byte, b'0'..=b'9' | b'+' | b'-' | b'r' | b'n' | b'N' | b'o' | b'O' | b'R' | b'V');
        depth != 0 || is_quoted || !is_ornament
    })
}

fn is_alike(first: Text<'_>, second: Text<'_>) -> bool {
    first == second || essence(first).eq(essence(second))
}

fn hash(key: usize, types: Option<Text<'_>>) -> u32 {
    let mix = |sum: usize, byte| sum.wrapping_mul(131).wrapping_add(usize::from(byte));
    hash_of((key, types.map_or(0, |types| essence(types).fold(1, mix))))
}

fn first(key: usize, types: Option<Text<'_>>) -> Option<Sel> {
    let has_types = |own: Option<Text<'_>>| match (own, types) {
        (Some(own), Some(types)) => is_alike(own, types),
        (own, types) => own.is_none() && types.is_none(),
    };
    let found = FIRST.find(hash(key, types), |selector| selector.key() == key && has_types(selector.types));
    found.map(|selector| Sel(NonNull::from(selector)))
}

impl Name {
    /// Sets `choice` unless the other one has been made. Returns whether it is now set.
    fn choose(&self, choice: u32) -> bool {
        let is_open = |word: u32| word & !LENGTH & !choice == 0;
        // ORDERING: the Release of `GIVES_COMPILED` pairs with the Acquire of a failed `GIVES_ITSELF`,
        // whose thread goes on to search the table.
        self.len.fetch_update(Release, Acquire, |word| is_open(word).then_some(word | choice)).is_ok()
    }
}

impl Sel {
    /// The untyped selector that programs get for this name.
    #[inline(always)]
    pub fn untyped(self) -> Self {
        #[cold]
        fn settle(name: &'static Name) -> Sel {
            if name.choose(GIVES_ITSELF) {
                return name.selector();
            }
            first(name.selector.key(), None).expect("it was listed before it was chosen")
        }

        let name = self.record();
        // ORDERING: this bit guards no other data.
        if name.len.load(Relaxed) & GIVES_ITSELF != 0 { name.selector() } else { settle(name) }
    }

    /// Makes the name's own record the one that programs get. The runtime passes that as `_cmd`, and code
    /// of Apple's ABI compares `_cmd` with `==`.
    pub fn insist_on_canonical(self) -> Self {
        let name = self.record();
        // ORDERING: this bit guards no other data.
        if name.len.load(Relaxed) & GIVES_ITSELF == 0 {
            name.len.fetch_or(GIVES_ITSELF, Relaxed);
        }
        name.selector()
    }

    /// The first selector of this name with a signature like `types`, which is registered if new.
    pub fn with_signature(self, types: Text<'_>) -> Self {
        loop {
            if let Some(found) = first(self.key(), Some(types)) {
                return found;
            }
            // Making the selector lists it, unless another thread has just brought an earlier spelling.
            self.with_types(self.record().first_types().filter(|&earliest| is_alike(earliest, types)).unwrap_or(types));
        }
    }
}

impl Selectors {
    /// Makes `selector` the one that queries give, unless an earlier one is.
    pub(super) fn offer(&mut self, selector: Sel) {
        let (name, raw) = (selector.record(), selector.raw());
        match raw.types {
            None if name.len.load(Relaxed) & !LENGTH == 0 => {
                FIRST.insert(raw);
                name.choose(GIVES_COMPILED);
            }
            None => {}
            Some(types) => {
                let is_respelling =
                    name.first_types().is_some_and(|earliest| earliest != types && is_alike(earliest, types));
                if !is_respelling && first(raw.key(), raw.types).is_none() {
                    FIRST.insert(raw);
                }
            }
        }
    }
}
