//! A map from addresses that allocates nothing while it holds one entry.
//!
//! Keys are stored inverted, so that a leak checker does not take them for owners.

use super::hash_of;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

/// Objects that lie within this many bytes tend to be made, used and destroyed together. Keeping
/// their entries together too saves a large table most of its cache misses.
pub const NEIGHBOURHOOD: usize = 256;

/// Spreads evenly spaced numbers over the top bits.
#[inline(always)]
pub fn scatter(number: usize) -> usize {
    number.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The table takes a position from the low bits of a hash, and a tag from the top seven.
#[derive(Default)]
struct AddressHasher(usize);

impl Hasher for AddressHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("every key is an address");
    }

    #[inline(always)]
    fn write_usize(&mut self, address: usize) {
        let position = hash_of(address / NEIGHBOURHOOD) as usize + address % NEIGHBOURHOOD / 16;
        self.0 = scatter(address) & !(usize::MAX >> 7) | position;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

type Map<K, V> = HashMap<K, V, BuildHasherDefault<AddressHasher>>;

/// Below this capacity a table that empties is kept, so that it is not made again and again.
const KEPT_CAPACITY: usize = 28;

pub struct AddressMap<V> {
    first: Option<(usize, V)>,
    rest: Option<Box<Map<usize, V>>>,
}

impl<V> Default for AddressMap<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V> AddressMap<V> {
    pub const fn new() -> Self {
        Self { first: None, rest: None }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.first.is_none() && self.rest.as_ref().is_none_or(|rest| rest.is_empty())
    }

    #[inline]
    pub fn get(&mut self, address: usize) -> Option<&mut V> {
        match &mut self.first {
            Some((key, value)) if *key == !address => Some(value),
            _ => self.rest.as_mut()?.get_mut(&!address),
        }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, address: usize, make: impl FnOnce() -> V) -> &mut V {
        let belongs_first = match &self.first {
            Some((key, _)) => *key == !address,
            None => self.rest.as_ref().is_none_or(|rest| !rest.contains_key(&!address)),
        };
        if belongs_first {
            return &mut self.first.get_or_insert_with(|| (!address, make())).1;
        }
        Self::entry_in_rest(&mut self.rest, address, make)
    }

    #[inline(never)]
    fn entry_in_rest(rest: &mut Option<Box<Map<usize, V>>>, address: usize, make: impl FnOnce() -> V) -> &mut V {
        rest.get_or_insert_default().entry(!address).or_insert_with(make)
    }

    #[inline]
    pub fn remove(&mut self, address: usize) -> Option<V> {
        match self.first.take_if(|(key, _)| *key == !address) {
            Some((_, value)) => Some(value),
            None => Self::remove_from_rest(self.rest.as_mut()?, address),
        }
    }

    #[inline(never)]
    fn remove_from_rest(rest: &mut Map<usize, V>, address: usize) -> Option<V> {
        let value = rest.remove(&!address);
        if rest.capacity() > KEPT_CAPACITY.max(rest.len() * 8) {
            rest.shrink_to(rest.len() * 2);
        }
        value
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &V)> {
        let first = self.first.iter().map(|(key, value)| (!*key, value));
        first.chain(self.rest.iter().flat_map(|rest| rest.iter().map(|(key, value)| (!*key, value))))
    }

    /// Hands over every entry.
    #[inline]
    pub fn consume(self, mut take: impl FnMut(usize, V)) {
        if let Some((key, value)) = self.first {
            take(!key, value);
        }
        if let Some(rest) = self.rest {
            rest.into_iter().for_each(|(key, value)| take(!key, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::collections::BTreeMap;

    proptest! {
        #[test]
        fn agrees_with_a_plain_map(steps in prop::collection::vec((any::<bool>(), 0..6_usize), 0..60)) {
            let (mut map, mut model) = (AddressMap::new(), BTreeMap::new());
            for (step, (inserts, key)) in steps.into_iter().enumerate() {
                if inserts {
                    assert_eq!(map.get_or_insert_with(key, || step), model.entry(key).or_insert(step));
                } else {
                    assert_eq!(map.remove(key), model.remove(&key));
                }
                assert_eq!(map.get(key), model.get_mut(&key));
                assert_eq!(map.is_empty(), model.is_empty());
                assert_eq!(map.iter().map(|(key, value)| (key, *value)).collect::<BTreeMap<_, _>>(), model);
            }
        }
    }
}
