//! The return-value hand-off, which keeps a function's result out of the autorelease pool.
//!
//! Under ARC a function returns an object by jumping to `objc_autoreleaseReturnValue`, and a caller
//! that wants it calls `objc_retainAutoreleasedReturnValue` at once:
//!
//! ```text
//!       x86_64                                    aarch64
//!       call make                                 bl   make
//!   R:  mov  rdi, rax                             mov  x29, x29
//!       call objc_retainAutoreleasedReturnValue   bl   objc_retainAutoreleasedReturnValue
//!   C:
//! ```
//!
//! 1. The first function puts the object in the pool as usual, and notes its own return address, R.
//!    Any other change to the thread's pools erases the note.
//! 2. The second finds the note, and its own return address, C. It takes the object back out of the
//!    pool if the object is on top, and the code from R to C holds no branch and only the one call.
//!
//! That is proof: control that arrived at R can have gone nowhere but into this call, so the argument
//! is the result of the call before R. Unoptimised code spills the result on the way, which is allowed.
//! Without proof the object stays in the pool and is retained, which is always right. That happens if
//! the function called the runtime and did not jump, so that R is inside it, or if the code cannot
//! be read. Each pair of R and C is read once, and its verdict is remembered.

use crate::arch::return_site::leads_straight_to_a_call;
use crate::sys::pages::is_readable;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub const FURTHEST: usize = 64;
pub const DISTANCE_SHIFT: u32 = 56;
const REFUSED: usize = 1 << 63;
pub const VERDICT_COUNT: usize = 16 * 1024;
const PROBES: usize = 8;

/// Each holds R, the distance to C, and perhaps `REFUSED`. ORDERING: each word stands alone.
pub static VERDICTS: [AtomicUsize; VERDICT_COUNT] = [const { AtomicUsize::new(0) }; VERDICT_COUNT];

#[inline(always)]
fn verdict(returned_to: usize, probe: usize) -> &'static AtomicUsize {
    &VERDICTS[(returned_to / 8 + probe) % VERDICT_COUNT]
}

/// The two return addresses R and C, when they are near enough to be worth a look.
#[derive(Clone, Copy)]
pub struct Site {
    returned_to: usize,
    distance: usize,
}

impl Site {
    /// # Safety
    /// `claimed_at` is the running function's return address, and `returned_to` is zero or was one.
    #[inline(always)]
    pub unsafe fn between(returned_to: usize, claimed_at: usize) -> Option<Self> {
        let distance = claimed_at.wrapping_sub(returned_to);
        (distance <= FURTHEST).then_some(Self { returned_to, distance })
    }

    #[inline(always)]
    fn word(self) -> usize {
        self.returned_to | self.distance << DISTANCE_SHIFT
    }

    /// False leaves the question to [`Self::is_direct`].
    #[inline(always)]
    pub fn is_known_to_be_direct(self) -> bool {
        verdict(self.returned_to, 0).load(Relaxed) == self.word()
    }

    /// Whether the code from R leads straight to the call before C.
    pub fn is_direct(self) -> bool {
        let mut verdicts = (0..PROBES).map(|probe| verdict(self.returned_to, probe));
        let place = verdicts.find(|verdict| [0, self.word()].contains(&(verdict.load(Relaxed) & !REFUSED)));
        let place = place.unwrap_or(verdict(self.returned_to, 0));
        let known = place.load(Relaxed);
        if known & !REFUSED == self.word() {
            return known & REFUSED == 0;
        }
        let is_direct = self.read();
        place.store(if is_direct { self.word() } else { self.word() | REFUSED }, Relaxed);
        is_direct
    }

    #[cold]
    fn read(self) -> bool {
        let (start, length) = (self.returned_to, self.distance);
        // SAFETY: the code is too short to span more than the two pages that are tested, and this
        // thread is running it.
        let code = || unsafe { std::slice::from_raw_parts(std::ptr::with_exposed_provenance(start), length) };
        length != 0 && is_readable(start) && is_readable(start + length - 1) && leads_straight_to_a_call(code())
    }
}
