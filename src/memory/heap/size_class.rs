//! The sizes that slots come in, header included: every 16 bytes up to 512, then eight to each doubling.

#![forbid(unsafe_code)]

use super::{ALIGNMENT, HEADER_BYTES};

/// A free slot needs two words after its header.
const SMALLEST: usize = 32;
const LARGEST_SMALL: usize = 512;
const LARGEST: usize = 8192;
const STEPS_PER_DOUBLING: usize = 8;
const LAST_SMALL: usize = LARGEST_SMALL / ALIGNMENT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeClass(u8);

impl SizeClass {
    /// No class has the index 0 or 1.
    pub const COUNT: usize = LAST_SMALL + (LARGEST / LARGEST_SMALL).ilog2() as usize * STEPS_PER_DOUBLING + 1;

    #[inline(always)]
    pub fn small(size: usize) -> Option<Self> {
        (size <= LARGEST_SMALL - HEADER_BYTES)
            .then(|| Self((size + HEADER_BYTES).max(SMALLEST).div_ceil(ALIGNMENT) as u8))
    }

    /// The smallest class whose size is also a multiple of `alignment`, a power of two.
    pub fn aligned(size: usize, alignment: usize) -> Option<Self> {
        let bytes = size.checked_add(HEADER_BYTES)?.checked_next_multiple_of(alignment).filter(|&it| it <= LARGEST)?;
        Self::small(bytes - HEADER_BYTES).or_else(|| {
            let doublings = ((bytes - 1) / LARGEST_SMALL).ilog2() as usize;
            let base = LARGEST_SMALL << doublings;
            let steps = (bytes - base).div_ceil(base / STEPS_PER_DOUBLING);
            Some(Self((LAST_SMALL + doublings * STEPS_PER_DOUBLING + steps) as u8))
        })
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (SMALLEST / ALIGNMENT..Self::COUNT).map(|index| Self(index as u8))
    }

    /// `index` came from [`Self::index`].
    #[inline(always)]
    pub fn from_index(index: u8) -> Self {
        Self(index)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn slot_bytes(self) -> usize {
        let Some(steps) = self.index().checked_sub(LAST_SMALL) else { return self.index() * ALIGNMENT };
        let base = LARGEST_SMALL << (steps / STEPS_PER_DOUBLING);
        base + steps % STEPS_PER_DOUBLING * (base / STEPS_PER_DOUBLING)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_request_gets_the_smallest_class_that_suits_it() {
        for alignment in (4..=13).map(|shift| 1 << shift) {
            for size in 8..LARGEST + 8 {
                let suits = |bytes: usize| bytes >= size + HEADER_BYTES && bytes.is_multiple_of(alignment);
                assert_eq!(SizeClass::aligned(size, alignment), SizeClass::all().find(|it| suits(it.slot_bytes())));
            }
        }
    }
}
