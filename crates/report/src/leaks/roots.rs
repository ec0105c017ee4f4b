//! The memory that the program can reach without following a pointer.

use super::maps::{self, Mapping, Use};
use crate::process::{Surroundings, WORD};
use crate::sort_pairs;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// Or a register. Many of the pointers there own nothing, or are left over.
    Stack,
    /// A global or thread-local variable, or other memory that `malloc` did not supply.
    Elsewhere,
    /// An association of a class or a constant.
    Association,
}

/// What of its stack a thread has left behind. `heaps` may hold the stacks of coroutines.
fn unused_stacks(surroundings: &Surroundings<'_>, mappings: &[Mapping], heaps: &[Range<usize>]) -> Vec<(usize, usize)> {
    let mut unused = Vec::new();
    for stack in mappings.iter().filter(|it| it.used_as == Use::Stack).map(|it| &it.range) {
        let bottoms = surroundings.threads.iter().map(|thread| thread.stack_bottom);
        let ended = surroundings.ended_stacks.iter().find(|it| it.start == stack.start && it.end <= stack.end);
        let bottom = match bottoms.filter(|bottom| stack.contains(bottom)).min() {
            Some(bottom) => Some(bottom).filter(|bottom| !heaps.iter().any(|heap| heap.contains(bottom))),
            None => ended.filter(|_| surroundings.has_all_threads).map(|ended| ended.end),
        };
        unused.extend(bottom.map(|bottom| (stack.start, bottom & !(WORD - 1))));
    }
    unused
}

/// All that is writable, but for `heaps` and what holds no reference.
pub fn find(
    surroundings: &Surroundings<'_>,
    mappings: &[Mapping],
    heaps: &[Range<usize>],
) -> Vec<(Range<usize>, Place)> {
    let mut holes = unused_stacks(surroundings, mappings, heaps);
    holes.extend(heaps.iter().chain(&surroundings.ignored).map(|range| (range.start, range.end)));
    holes.push((usize::MAX, usize::MAX));
    sort_pairs(&mut holes);
    let (mut roots, mut holes) = (Vec::new(), &holes[..]);
    for Mapping { range, used_as } in mappings.iter().filter(|it| !matches!(it.used_as, Use::Guard | Use::Other)) {
        let place = if *used_as == Use::Stack { Place::Stack } else { Place::Elsewhere };
        let mut start = range.start;
        while let [(hole_start, hole_end), later @ ..] = holes {
            let part = start..range.end.min(*hole_start);
            if *used_as == Use::File {
                roots.push((part, place));
            } else {
                roots.extend(maps::touched_parts(part, surroundings.page_size).into_iter().map(|part| (part, place)));
            }
            if *hole_end >= range.end {
                break;
            }
            (start, holes) = (start.max(*hole_end), later);
        }
    }
    roots.retain(|(range, _)| !range.is_empty());
    roots
}
