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

/// What of its stack a thread has left behind. A thread on a coroutine's stack may have others below it.
fn unused_stacks(surroundings: &Surroundings<'_>, mappings: &[Mapping], heaps: &[Range<usize>]) -> Vec<(usize, usize)> {
    let mut unused = Vec::new();
    for Mapping { range: stack, used_as } in mappings.iter().filter(|it| is_stack(it.used_as)) {
        let threads = surroundings.threads.iter().filter(|thread| stack.contains(&thread.stack_bottom));
        let ended = surroundings.ended_stacks.iter().find(|it| it.start == stack.start && it.end <= stack.end);
        let bottom = match threads.min_by_key(|thread| thread.stack_bottom) {
            Some(thread) => Some(thread.stack_bottom)
                .filter(|_| *used_as == Use::FirstStack || stack.contains(&thread.pointer))
                .filter(|bottom| !heaps.iter().any(|heap| heap.contains(bottom))),
            None => ended.filter(|_| surroundings.has_all_threads).map(|ended| ended.end),
        };
        unused.extend(bottom.map(|bottom| (stack.start, bottom & !(WORD - 1))));
    }
    unused
}

fn is_stack(used_as: Use) -> bool {
    matches!(used_as, Use::Stack | Use::FirstStack)
}

/// All that the program may have written, but for `heaps` and what holds no reference.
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
        let place = if is_stack(*used_as) { Place::Stack } else { Place::Elsewhere };
        let mut start = range.start;
        while let [(hole_start, hole_end), later @ ..] = holes {
            let part = start..range.end.min(*hole_start);
            roots.extend(maps::touched_parts(part, surroundings.page_size).into_iter().map(|part| (part, place)));
            if *hole_end >= range.end {
                break;
            }
            (start, holes) = (start.max(*hole_end), later);
        }
    }
    roots.retain(|(range, _)| !range.is_empty());
    roots
}
