//! The stack at each allocation and free, taken quickly and stored once.
//!
//! The system's unwinder takes microseconds. So it is asked once about each distinct stack, and
//! from then on the sizes of those frames are known. A frame whose size varies is noticed because
//! the quick walk then gives a stack not seen before; stacks that hold it stay slow.

use super::peek::{WORD, word_at};
use super::stack::{self, Frame};
use crate::arch::machine::{PUSHES_RETURN_ADDRESS, RETURN_ADDRESS_MASK};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::{Map, new_map};

/// About five of these are the runtime's own.
const DEPTH: usize = 14;

/// How to get from a frame to its caller's.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Fixed { size: u32, return_address_offset: u32 },
    Outermost,
    Unsure,
}

/// A list of words, of which equal ones are stored once.
#[derive(Clone, Copy, Default)]
pub struct List(u32);

pub struct Sites {
    steps: Map<usize, Step>,
    ids: Map<&'static [usize], List>,
    lists: Vec<&'static [usize]>,
}

pub static SITES: Mutex<Sites> = Mutex::new(Rank::Leaf, Sites { steps: new_map(), ids: new_map(), lists: Vec::new() });

impl List {
    pub fn of(words: &[usize]) -> Self {
        if words.is_empty() { Self::default() } else { SITES.lock().intern(words) }
    }

    pub fn number(self) -> usize {
        self.0 as usize
    }

    pub fn numbered(number: u32) -> Self {
        Self(number)
    }

    pub fn words(self) -> &'static [usize] {
        self.words_in(&SITES.lock().lists)
    }

    /// For a caller that cannot take the lock; `lists` came from [`List::all`].
    pub fn words_in(self, lists: &[&'static [usize]]) -> &'static [usize] {
        lists.get((self.0 as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }

    pub fn all() -> Vec<&'static [usize]> {
        SITES.lock().lists.clone()
    }
}

impl Sites {
    fn intern(&mut self, words: &[usize]) -> List {
        self.ids.get(words).copied().unwrap_or_else(|| {
            let lasting = &*words.to_vec().leak();
            self.lists.push(lasting);
            let id = List(self.lists.len() as u32);
            self.ids.insert(lasting, id);
            id
        })
    }

    /// None unless the stack is a known one. Reads nothing from `stack_end` on.
    fn walk(&self, mut frame: Frame, stack_end: usize) -> Option<List> {
        let (mut addresses, mut len) = ([0; DEPTH], 0);
        loop {
            let step = *self.steps.get(&frame.resumes_at)?;
            addresses[len] = frame.resumes_at;
            len += 1;
            match step {
                _ if len == DEPTH => break,
                Step::Outermost => break,
                Step::Fixed { size, return_address_offset } if frame.bottom + size as usize <= stack_end => {
                    // SAFETY: the word is in the used part of this thread's stack.
                    let resumes_at =
                        unsafe { word_at(frame.bottom + return_address_offset as usize) } & RETURN_ADDRESS_MASK;
                    frame = Frame { resumes_at, bottom: frame.bottom + size as usize };
                }
                _ => return None,
            }
        }
        self.ids.get(&addresses[..len]).copied()
    }

    fn learn(&mut self, frame: Frame, step: Step) {
        let known = self.steps.entry(frame.resumes_at).or_insert(step);
        if *known != step {
            *known = Step::Unsure;
        }
    }
}

/// None if a stale copy of the return address hides the real one this time.
fn step_between(frame: Frame, caller: Frame) -> Option<Step> {
    const LARGEST_SEARCHED: usize = 64 * 1024;
    let size = caller.bottom.wrapping_sub(frame.bottom);
    if !(WORD..=LARGEST_SEARCHED).contains(&size) {
        return Some(Step::Unsure);
    }
    let first = if PUSHES_RETURN_ADDRESS { size - WORD } else { 0 };
    // SAFETY: both frames are on this thread's stack.
    let holds_it =
        |&offset: &usize| unsafe { word_at(frame.bottom + offset) } & RETURN_ADDRESS_MASK == caller.resumes_at;
    let mut offsets = (first..size).step_by(WORD).filter(holds_it);
    match (offsets.next(), offsets.next()) {
        (Some(offset), None) => Some(Step::Fixed { size: size as u32, return_address_offset: offset as u32 }),
        (Some(_), Some(_)) => None,
        (None, _) => Some(Step::Unsure),
    }
}

#[inline(never)]
fn unwind_and_learn(start: Frame, stack_end: usize) -> List {
    let (mut frames, mut len) = ([start; DEPTH + 1], 1);
    let mut has_passed_start = false;
    stack::unwind(&mut |frame| {
        if has_passed_start {
            frames[len] = frame;
            len += 1;
        }
        has_passed_start |= frame.bottom == start.bottom;
        len < frames.len()
    });
    let (frames, mut sites) = (&frames[..len], SITES.lock());
    for (index, &frame) in frames.iter().enumerate().take(DEPTH) {
        let step = match frames.get(index + 1) {
            Some(caller) if caller.bottom > stack_end => None,
            Some(&caller) => step_between(frame, caller),
            None => Some(Step::Outermost),
        };
        step.into_iter().for_each(|step| sites.learn(frame, step));
    }
    sites.intern(&frames.iter().take(DEPTH).map(|frame| frame.resumes_at).collect::<Vec<_>>())
}

/// The return addresses that led here, innermost first.
#[inline(never)]
pub fn current() -> List {
    let (start, own_stack) = (stack::here(), stack::bounds());
    let stack_end = if own_stack.contains(&start.bottom) { own_stack.end } else { 0 };
    let known = SITES.lock().walk(start, stack_end);
    // As a tail call it would not find this frame on the stack.
    known.unwrap_or_else(|| std::hint::black_box(unwind_and_learn(start, stack_end)))
}
