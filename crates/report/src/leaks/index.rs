//! Finds which of many ranges an address is in, in a time that does not grow with their number.

use std::ops::Range;

const BUCKET: usize = 4096;
/// A wider gap between two ranges gets no buckets.
const WIDEST_GAP: usize = 16 * BUCKET;

#[derive(Default)]
pub struct Index {
    ranges: Vec<Range<usize>>,
    /// Runs of neighbouring ranges, each with the place of its first bucket.
    spans: Vec<(Range<usize>, usize)>,
    /// The first range that ends after each bucket's start.
    buckets: Vec<u32>,
}

impl Index {
    /// They come lowest first, and are numbered from zero.
    pub fn add(&mut self, range: Range<usize>) {
        if self.spans.last().is_none_or(|(span, _)| range.start > span.end + WIDEST_GAP) {
            self.spans.push((range.clone(), self.buckets.len()));
        }
        if let Some((span, first)) = self.spans.last_mut() {
            span.end = span.end.max(range.end);
            self.buckets.resize(*first + span.len().div_ceil(BUCKET), self.ranges.len() as u32);
        }
        self.ranges.push(range);
    }

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.ranges
    }

    pub fn find(&self, address: usize) -> Option<u32> {
        let (span, first) = self.spans.get(self.spans.partition_point(|(span, _)| span.end <= address))?;
        let bucket = first + address.checked_sub(span.start)? / BUCKET;
        let lowest = self.buckets[bucket] as usize;
        let highest = self.buckets.get(bucket + 1).map_or(self.ranges.len() - 1, |&next| next as usize);
        let found = lowest + self.ranges[lowest..=highest].partition_point(|range| range.start <= address);
        found.checked_sub(1).filter(|&found| self.ranges[found].contains(&address)).map(|found| found as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn agrees_with_a_plain_search(
            sizes in prop::collection::vec((prop_oneof![0..40usize, 0..200_000usize], 1..9000usize), 0..30)
        ) {
            let (mut index, mut end) = (Index::default(), 1);
            for (gap, size) in sizes {
                index.add(end + gap..end + gap + size);
                end += gap + size;
            }
            for address in index.ranges().iter().flat_map(|it| [it.start - 1, it.start, it.end - 1, it.end]) {
                let expected = index.ranges().iter().position(|range| range.contains(&address));
                prop_assert_eq!(index.find(address), expected.map(|found| found as u32));
            }
        }
    }
}
