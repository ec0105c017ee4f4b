//! Ivar layout strings, which pick out some of an instance's words.
//!
//! Each byte is a number of words to skip, in its high half, then a number to take.

#![forbid(unsafe_code)]

const LONGEST_RUN: usize = 15;

fn words(layout: &[u8]) -> impl Iterator<Item = usize> {
    let mut position = 0;
    layout.iter().flat_map(move |&byte| {
        let start = position + usize::from(byte >> 4);
        position = start + usize::from(byte & 0xf);
        start..position
    })
}

pub fn contains(layout: &[u8], word: usize) -> bool {
    words(layout).any(|taken| taken == word)
}

/// `words` are in rising order. No byte of the result is zero.
pub fn encode(words: impl Iterator<Item = usize>) -> Vec<u8> {
    let (mut layout, mut position) = (Vec::new(), 0);
    for word in words {
        let skipped = word - position;
        match layout.last_mut() {
            Some(run) if skipped == 0 && usize::from(*run & 0xf) < LONGEST_RUN => *run += 1,
            _ => {
                let whole_skips = skipped.saturating_sub(1) / LONGEST_RUN;
                layout.extend(std::iter::repeat_n(0xf0, whole_skips));
                layout.push(((skipped - whole_skips * LONGEST_RUN) as u8) << 4 | 1);
            }
        }
        position = word + 1;
    }
    layout
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn runs_share_a_byte() {
        assert_eq!(encode([0, 1, 3, 24].into_iter()), [0x02, 0x11, 0xf0, 0x51]);
    }

    proptest! {
        #[test]
        fn reading_undoes_encoding(given in prop::collection::btree_set(0..120_usize, 0..100)) {
            let layout = encode(given.iter().copied());
            prop_assert!(words(&layout).eq(given) && !layout.contains(&0));
        }
    }
}
