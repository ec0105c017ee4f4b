//! Places a class's ivars after those of its superclass, as that has turned out to be.
//!
//! The ivars move by a multiple of the strictest [`alignment`](super::alignment) among them, which
//! keeps every alignment as the compiler worked it out.

use super::alignment::CompiledLayout;
use crate::edit::hierarchy::Extent;
use crate::memory::heap;
use crate::model::{ClassRef, Ivar, List, Runtime};
use crate::sys::{Text, warning};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

const WORD: usize = size_of::<usize>();

pub enum Placement {
    /// Offsets are constants in the code, so nothing can move.
    Fixed { size: usize },
    /// Offsets count from the end of the superclass. They are negative where the compiler used the
    /// superclass's tail padding. `mirrors` are second copies of them, one for each ivar.
    Relative { own_size: usize, mirrors: List<Option<&'static AtomicI32>> },
    /// Offsets assume that the superclass's ivars end at `start`.
    Sliding { start: usize, size: usize },
}

impl Placement {
    pub fn apply(&self, runtime: &Runtime, name: Text<'_>, ivars: List<Ivar>, superclass: Option<ClassRef>) -> Extent {
        let inherited = superclass.map_or(Extent::of_size(0), |superclass| Extent::of(runtime, superclass));
        let compiled = self.compiled_layout(ivars, inherited, superclass.is_none());
        let alignment = compiled.alignment(runtime, superclass);
        let (shift, size) = match *self {
            Self::Fixed { size } => {
                superclass.into_iter().for_each(|superclass| warn_of_overlap(runtime, name, ivars, superclass));
                (0, size)
            }
            Self::Relative { own_size, .. } => {
                let own_size = own_size + make_room_for_bit_fields(&compiled, own_size, alignment);
                (superclass.map_or(0, |_| relative_base(inherited, ivars, own_size, alignment)), own_size)
            }
            Self::Sliding { start, size } => {
                (inherited.data_end.saturating_sub(start).next_multiple_of(alignment), size)
            }
        };
        ivars.iter().for_each(|ivar| ivar.set_offset(ivar.offset() + shift as isize));
        if let Self::Relative { mirrors, .. } = self {
            for (ivar, mirror) in ivars.iter().zip(mirrors.iter()) {
                mirror.iter().for_each(|mirror| mirror.store(ivar.offset() as i32, Relaxed));
            }
        }
        let size = inherited.size.max(shift + size);
        let end_of =
            |ivar: &Ivar| if ivar.size == 0 { size } else { size.min(ivar.offset() as usize + ivar.size as usize) };
        let data_end = match self {
            Self::Fixed { .. } if ivars.is_empty() && size > inherited.size => size,
            _ => ivars.iter().next_back().map_or(inherited.data_end, end_of),
        };
        Extent { size, data_end, alignment: alignment.max(inherited.alignment).max(heap::ALIGNMENT) }
    }

    fn compiled_layout(&self, ivars: List<Ivar>, inherited: Extent, is_root: bool) -> CompiledLayout {
        // A root class has a class pointer even if it declares none.
        let inherited_end = inherited.data_end.max(WORD) as isize;
        let (start, end, is_absolute) = match *self {
            Self::Fixed { size } => (inherited_end, Some(size as isize), true),
            Self::Relative { own_size, .. } => (0, Some(own_size as isize), is_root),
            Self::Sliding { start, .. } => (inherited_end.min(start as isize), None, true),
        };
        CompiledLayout { ivars, start, end, is_absolute }
    }
}

/// The size that the compiler assumed for the superclass is not recorded. It was a whole number of
/// words, and it put the end of the instance on a multiple of the alignment. Any such base will do.
fn relative_base(inherited: Extent, ivars: List<Ivar>, own_size: usize, alignment: usize) -> usize {
    let lowest = ivars.iter().map(Ivar::offset).min().unwrap_or(0);
    let base = inherited.size.max(inherited.data_end.saturating_add_signed(-lowest)).next_multiple_of(WORD);
    (base + own_size).next_multiple_of(alignment) - own_size
}

/// gnustep-2 describes a bit-field as its whole storage type, starting at the byte of its first bit.
/// Code that trusts that, as key-value coding does, would reach into the next ivar or past the
/// object's end. Each ivar is found through its own offset, so they can move apart. Returns the growth.
fn make_room_for_bit_fields(compiled: &CompiledLayout, own_size: usize, strictest: usize) -> usize {
    let (mut gap, mut end, mut previous) = (0, isize::MIN, None);
    for ivar in compiled.ivars.iter() {
        let offset = ivar.offset();
        if previous.replace(offset) != Some(offset) && end > offset {
            gap = end.abs_diff(offset).max(gap);
        }
        if gap != 0 {
            let possible = compiled.strictest_possible(ivar).min(strictest);
            let alignment = if possible > WORD { possible } else { ivar.alignment().min(WORD) };
            // A bit-field may start in the middle of its storage type. Offsets count from a word boundary.
            let misalignment = offset.rem_euclid(alignment.min(WORD) as isize).unsigned_abs();
            gap = (gap + misalignment).next_multiple_of(alignment) - misalignment;
            ivar.set_offset(offset + gap as isize);
        }
        end = end.max(ivar.offset() + ivar.size as isize);
    }
    let overhang = end.max(0).unsigned_abs().saturating_sub(own_size);
    gap.max(overhang).next_multiple_of(strictest.max(WORD))
}

fn warn_of_overlap(runtime: &Runtime, name: Text<'_>, ivars: List<Ivar>, superclass: ClassRef) {
    let has_own_bytes = |ivar: &&Ivar| ivar.size != 0;
    let Some(first) = ivars.iter().next().filter(has_own_bytes) else { return };
    let last_inherited =
        superclass.ancestry().find_map(|class| class.state(runtime).ivars().filter(has_own_bytes).last());
    if last_inherited.is_some_and(|last| last.offset() >= first.offset()) {
        warning!("the ivars of {name} overlap those of its superclass {superclass}, which has grown; recompile {name}");
    }
}
