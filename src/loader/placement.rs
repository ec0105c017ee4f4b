//! Places a class's ivars after those of its superclass, as that has turned out to be.
//!
//! The ivars move as one block. That keeps bit-fields that share a byte together, and every
//! alignment as the compiler worked it out.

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
        let alignment = ivars.iter().map(Ivar::alignment).max().unwrap_or(1);
        let (shift, size) = match *self {
            Self::Fixed { size } => {
                superclass.into_iter().for_each(|superclass| warn_of_overlap(runtime, name, ivars, superclass));
                (0, size)
            }
            Self::Relative { own_size, .. } => (relative_base(inherited, ivars), own_size),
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
}

/// The size that the compiler assumed for the superclass was a whole number of words, so any such
/// base suits ordinary ivars. A more strictly aligned one shows which of them to take.
fn relative_base(inherited: Extent, ivars: List<Ivar>) -> usize {
    let lowest = ivars.iter().map(Ivar::offset).min().unwrap_or(0);
    let base = inherited.size.max(inherited.data_end.saturating_add_signed(-lowest)).next_multiple_of(WORD);
    let on_a_word = ivars.iter().filter(|ivar| ivar.offset() % WORD as isize == 0);
    // Of equals, prefer one whose size is known: the alignment of the others is a guess.
    on_a_word.max_by_key(|ivar| (ivar.alignment(), ivar.size != 0)).map_or(base, |strictest| {
        let offset = base.saturating_add_signed(strictest.offset());
        base + offset.next_multiple_of(strictest.alignment()) - offset
    })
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
