//! Turns what the runtime's diagnostics record into reports; see `docs/objc-run.md`.
//!
//! It is all safe code, and knows the program only through the traits in [`process`].

#![forbid(unsafe_code)]

pub mod analysis;
pub mod finding;
mod gnustep;
pub mod history;
mod json;
pub mod leaks;
pub mod options;
pub mod output;
mod pattern;
pub mod process;
pub mod request;
pub mod statistics;
pub mod suppressions;
mod symbols;

type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

/// Such as "1 retain cycle" or "0 retain cycles".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Every caller shares this one copy of the sorting code.
#[inline(never)]
fn sort_pairs(pairs: &mut [(usize, usize)]) {
    pairs.sort_unstable();
}

/// Keeps the order of equals.
fn largest_first<T>(items: &[T], size: impl Fn(&T) -> usize) -> impl Iterator<Item = &T> {
    let mut order: Vec<_> = items.iter().enumerate().map(|(index, item)| (!size(item), index)).collect();
    sort_pairs(&mut order);
    order.into_iter().map(|(_, index)| &items[index])
}

/// Two numbers as one, which sorts by the first.
fn join(high: u32, low: u32) -> usize {
    (high as usize) << 32 | low as usize
}

fn split(joined: usize) -> (u32, u32) {
    ((joined >> 32) as u32, joined as u32)
}
