//! Works out how strictly a compiled class's own ivars must be aligned.
//!
//! No format records an `aligned` attribute on an ivar's declaration. The legacy format records no
//! alignment at all, and clang leaves vectors out of its type encodings. The offsets are facts,
//! though. Padding that the recorded types do not explain shows that something asked for more, and
//! such a class gets the strictest alignment that its offsets allow, within [`inferred_limit`].

use crate::edit::hierarchy::Extent;
use crate::memory::heap;
use crate::model::encoding::{self, Layout};
use crate::model::{ClassRef, Ivar, List, Runtime};

const WORD: usize = size_of::<usize>();

/// Padding can also be part of a type that its encoding understates, and a round offset can be chance.
/// So that a wrong inference costs little, it goes beyond any vector or cache line only as far as
/// the padding itself calls for, and never beyond a small page.
fn inferred_limit(longest_padding: usize) -> usize {
    (longest_padding + 1).next_power_of_two().clamp(128, 4096)
}

/// A class's own ivars as the compiler laid them out. All positions count as the offsets do.
pub struct CompiledLayout {
    pub ivars: List<Ivar>,
    /// The superclass's ivars end at or before this.
    pub start: isize,
    /// The end of an instance, in formats where it includes the padding after the last ivar.
    pub end: Option<isize>,
    /// Whether offsets count from the start of the object.
    pub is_absolute: bool,
}

impl CompiledLayout {
    pub fn alignment(&self, runtime: &Runtime, superclass: Option<ClassRef>) -> usize {
        let (mut recorded, mut data_end, mut odd_gap) = (1, self.start, 0);
        for ivar in self.ivars.iter() {
            let Layout { size, align } = recorded_layout(ivar);
            let gap = (ivar.offset() - data_end).max(0).unsigned_abs();
            if gap >= align {
                odd_gap = gap.max(odd_gap);
            }
            recorded = recorded.max(align);
            data_end = data_end.max(ivar.offset() + size as isize);
        }
        let inherited = superclass.map_or(heap::ALIGNMENT, |superclass| Extent::of(runtime, superclass).alignment);
        let tail = self.end.map_or(0, |end| (end - data_end).max(0).unsigned_abs());
        let has_long_tail = tail >= recorded.max(WORD);
        let is_inherited_tail = || match superclass {
            _ if inherited > heap::ALIGNMENT => tail < inherited,
            Some(superclass) if tail < inherited => {
                superclass.ancestry().flat_map(|class| class.state(runtime).ivars()).any(|ivar| ivar.alignment() > tail)
            }
            _ => false,
        };
        let wanted = if odd_gap != 0 || has_long_tail && !is_inherited_tail() {
            inferred_limit(odd_gap.max(tail)).max(recorded).max(inherited)
        } else if has_long_tail || inherited > heap::ALIGNMENT {
            // The superclass's alignment can hide the padding that an ivar's would leave.
            recorded.max(inherited)
        } else {
            recorded
        };
        self.ivars.iter().map(|ivar| self.strictest_possible(ivar)).max().map_or(1, |most| most.min(wanted))
    }

    /// An object's start and its padded end are both aligned for every ivar, so an ivar's alignment
    /// divides its distance from each.
    pub fn strictest_possible(&self, ivar: &Ivar) -> usize {
        let from_start = if self.is_absolute { ivar.offset() } else { 0 };
        match from_start | self.end.map_or(0, |end| end - ivar.offset()) {
            // The class pointer, or an empty array at the very end.
            0 => ivar.alignment().max(self.end.unwrap_or(0).unsigned_abs().next_power_of_two()),
            distances => 1 << distances.trailing_zeros(),
        }
    }
}

/// A type that cannot be measured takes no room, so its bytes count as unexplained padding.
fn recorded_layout(ivar: &Ivar) -> Layout {
    let size = match ivar.types {
        _ if ivar.size != 0 => ivar.size as usize,
        // A bit-field lies somewhere within one word.
        Some(types) if types.first_byte() == b'b' => return Layout { size: WORD, align: WORD },
        types => types.and_then(|types| encoding::layout_of(types.bytes()).ok()).map_or(0, |layout| layout.size),
    };
    Layout { size, align: ivar.alignment() }
}
