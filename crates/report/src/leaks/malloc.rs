//! Finds the blocks that glibc's `malloc` has handed out, by walking its heaps.
//!
//! glibc promises none of this layout. So a heap counts only if its chunks tile it exactly, and any other
//! memory stays a root, which can hide a leak but cannot invent one.
//!
//! A chunk is two words and then a block. The first word is also the last of the block before, or else
//! that block's size if it is free. The second is its own size, with flags.

use super::maps::{self, Mapping, PAGE, Use};
use crate::process::{GlibcMalloc, Process, WORD};
use std::ops::Range;

const PREVIOUS_IS_IN_USE: usize = 1;
const IS_MAPPED: usize = 2;
const FLAGS: usize = 7;
const HEADER: usize = 2 * WORD;
/// The heaps of other arenas than the main one start at multiples of this.
const THREAD_HEAP: usize = 64 << 20;

#[derive(Default)]
pub struct Heaps {
    /// Those in use, lowest first.
    pub blocks: Vec<Range<usize>>,
    /// All that was understood, with its free chunks.
    pub extents: Vec<Range<usize>>,
    pub has_main_arena: bool,
}

/// Visits the index and the length of each chunk in use. If they do not tile `words`, says how far they did.
fn walk(words: &[usize], first: usize, visit: &mut dyn FnMut(usize, usize)) -> Result<(), usize> {
    let mut at = first;
    for walked in 0.. {
        let field = *words.get(at + 1).ok_or(walked)?;
        let length = (field & !FLAGS) / WORD;
        // The top chunk ends a heap, or an empty one if the arena has moved on.
        if at + length == words.len() && length != 0 || length == 0 && walked != 0 && at + 4 >= words.len() {
            break;
        }
        let is_plausible = length != 0 && length.is_multiple_of(2) && field & IS_MAPPED == 0;
        match words.get(at + length..).filter(|_| is_plausible).ok_or(walked)? {
            [_, next, ..] if next & PREVIOUS_IS_IN_USE != 0 => visit(at, length),
            &[size, _, ..] if size == length * WORD => {}
            _ => return Err(walked),
        }
        at += length;
    }
    Ok(())
}

/// Something else, such as the arena's own state, may come before a heap's first chunk.
fn first_chunk(words: &[usize]) -> Option<usize> {
    const TOO_LONG_FOR_CHANCE: usize = 16;
    let starts = (0..words.len().saturating_sub(1)).step_by(2);
    for start in starts.filter(|&start| words[start + 1] & PREVIOUS_IS_IN_USE != 0) {
        match walk(words, start, &mut |_, _| {}) {
            Ok(()) => return Some(start),
            Err(TOO_LONG_FOR_CHANCE..) => break,
            Err(_) => {}
        }
    }
    None
}

struct Search<'a> {
    process: &'a dyn Process,
    malloc: &'a GlibcMalloc,
    heaps: Heaps,
}

impl Search<'_> {
    /// Returns where its chunks start.
    fn add_heap(&mut self, range: Range<usize>) -> Option<usize> {
        let words = self.process.words(range.clone());
        let first = first_chunk(words)?;
        let mut add = |at: usize, length: usize| {
            if length > 2 && Some(words[at + 3]) != self.malloc.cache_key {
                self.heaps.blocks.push(range.start + at * WORD + HEADER..range.start + (at + length + 1) * WORD);
            }
        };
        walk(words, first, &mut add).ok().map(|()| range.start + first * WORD)
    }

    /// Returns where a heap or a block of its own ends, if one starts at `page`.
    fn add_what_starts_at(&mut self, page: usize, limit: usize) -> Option<usize> {
        let fits = |size: usize| size != 0 && size.is_multiple_of(PAGE) && size <= limit - page;
        match *self.process.words(page..page + 4 * WORD) {
            [0, field, ..] if field & FLAGS == IS_MAPPED && fits(field & !FLAGS) => {
                self.heaps.blocks.push(page + HEADER..page + (field & !FLAGS));
                Some(page + (field & !FLAGS))
            }
            [arena, _, size, mapped]
                if page.is_multiple_of(THREAD_HEAP)
                    && [32, 48].contains(&(arena % THREAD_HEAP))
                    && fits(size)
                    && (size..=THREAD_HEAP).contains(&mapped) =>
            {
                self.add_heap(page..page + size).map(|_| limit.min(page + mapped))
            }
            _ => None,
        }
    }

    fn search(&mut self, range: Range<usize>, page_size: usize) {
        let mut next = range.start;
        for page in maps::touched_parts(range.clone(), page_size).into_iter().flat_map(|part| part.step_by(PAGE)) {
            if page >= next
                && let Some(end) = self.add_what_starts_at(page, range.end)
            {
                self.heaps.extents.push(page..end);
                next = end;
            }
        }
    }
}

pub fn find(process: &dyn Process, malloc: &GlibcMalloc, mappings: &[Mapping], page_size: usize) -> Heaps {
    let mut search = Search { process, malloc, heaps: Heaps::default() };
    for Mapping { range, .. } in mappings.iter().filter(|it| matches!(it.used_as, Use::Anonymous | Use::Stack)) {
        if !range.contains(&(malloc.program_break - 1)) {
            search.search(range.clone(), page_size);
        } else if let Some(start) = search.add_heap(range.start..malloc.program_break) {
            search.heaps.extents.push(start..malloc.program_break);
            search.heaps.has_main_arena = true;
        }
    }
    search.heaps
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two words of something else, a chunk in use, a free one, one in use, and the top.
    const HEAP: [usize; 18] = [9, 77, 0, 33, 5, 5, 5, 33, 0, 0, 32, 32, 5, 5, 5, 33, 0, 0];

    #[test]
    fn finds_the_chunks_in_use() {
        let mut found = Vec::new();
        assert_eq!(first_chunk(&HEAP), Some(2));
        assert_eq!(walk(&HEAP, 2, &mut |at, length| found.push((at, length))), Ok(()));
        assert_eq!(found, [(2, 4), (10, 4)]);
    }

    #[test]
    fn refuses_chunks_that_do_not_tile() {
        for (index, wrong) in [(7, 49), (10, 48), (11, 34), (15, 49), (3, usize::MAX - 14)] {
            let mut heap = HEAP;
            heap[index] = wrong;
            assert!(walk(&heap, 2, &mut |_, _| {}).is_err(), "{index}");
        }
    }
}
