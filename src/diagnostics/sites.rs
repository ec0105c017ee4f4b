//! The stack at each allocation and free, taken quickly and stored once.
//!
//! The system's unwinder takes microseconds. So it is asked once about each distinct stack, and
//! from then on the sizes of those frames are known. A frame whose size varies is noticed because
//! the quick walk then gives a stack not seen before; stacks that hold it stay slow.

use super::is_reentered;
use super::peek::{WORD, word_at};
use super::stack::{self, Frame};
use crate::arch::machine::{PUSHES_RETURN_ADDRESS, RETURN_ADDRESS_MASK};
use crate::model::shared_table::{Entry, SharedTable};
use crate::sys::hash_of;
use crate::sys::lock::{Mutex, Rank};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// About five of these are the runtime's own.
const DEPTH: usize = 22;

/// How to get from a frame to its caller's.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Fixed { size: u32, return_address_offset: u32 },
    Outermost,
    Unsure,
}

struct KnownStep {
    resumes_at: usize,
    step: Step,
    /// It has been seen to differ. ORDERING: a walk that misses this finds no stack, or one that was seen.
    varies: AtomicBool,
}

impl Entry for KnownStep {
    fn hash(&self) -> u32 {
        hash_of(self.resumes_at)
    }
}

/// A list of words, of which equal ones are stored once.
#[derive(Clone, Copy, Default)]
pub struct List(u32);

struct Stored {
    words: &'static [usize],
    list: List,
}

impl Entry for Stored {
    fn hash(&self) -> u32 {
        hash_of(self.words)
    }
}

static STEPS: SharedTable<KnownStep> = SharedTable::new();
static STORED: SharedTable<Stored> = SharedTable::new();
/// By number, from 1. Its lock is also for adding to the two tables.
pub static LISTS: Mutex<Vec<&'static [usize]>> = Mutex::new(Rank::Leaf, Vec::new());

impl List {
    fn known(words: &[usize]) -> Option<Self> {
        STORED.find(hash_of(words), |stored| stored.words == words).map(|stored| stored.list)
    }

    pub fn of(words: &[usize]) -> Self {
        if words.is_empty() { Self::default() } else { Self::known(words).unwrap_or_else(|| Self::store(words)) }
    }

    #[cold]
    fn store(words: &[usize]) -> Self {
        let Some(mut lists) = (!is_reentered()).then(|| LISTS.lock()) else { return Self::default() };
        Self::known(words).unwrap_or_else(|| {
            let words = &*words.to_vec().leak();
            lists.push(words);
            let list = Self(lists.len() as u32);
            STORED.insert(Box::leak(Box::new(Stored { words, list })));
            list
        })
    }

    pub fn number(self) -> u32 {
        self.0
    }

    pub fn numbered(number: u32) -> Self {
        Self(number)
    }

    pub fn words(self) -> &'static [usize] {
        LISTS.lock().get((self.0 as usize).wrapping_sub(1)).copied().unwrap_or_default()
    }
}

#[inline(always)]
fn step_from(frame: Frame) -> Option<&'static KnownStep> {
    STEPS.find(hash_of(frame.resumes_at), |known| known.resumes_at == frame.resumes_at)
}

/// None unless the stack is a known one. Reads nothing from `stack_end` on.
fn walk(mut frame: Frame, stack_end: usize) -> Option<List> {
    let (mut addresses, mut len) = ([0; DEPTH], 0);
    loop {
        let known = step_from(frame)?;
        addresses[len] = frame.resumes_at;
        len += 1;
        match known.step {
            _ if len == DEPTH => break,
            _ if known.varies.load(Relaxed) => return None,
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
    List::known(&addresses[..len])
}

fn learn(frame: Frame, step: Step) {
    match step_from(frame) {
        Some(known) if known.step != step => known.varies.store(true, Relaxed),
        None if !is_reentered() => {
            let (_adding, resumes_at) = (LISTS.lock(), frame.resumes_at);
            if step_from(frame).is_none() {
                STEPS.insert(Box::leak(Box::new(KnownStep { resumes_at, step, varies: AtomicBool::new(false) })));
            }
        }
        _ => {}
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
    let (addresses, frames) = (frames.map(|frame| frame.resumes_at), &frames[..len]);
    for (index, &frame) in frames.iter().enumerate().take(DEPTH) {
        let step = match frames.get(index + 1) {
            Some(caller) if caller.bottom > stack_end => None,
            Some(&caller) => step_between(frame, caller),
            None => Some(Step::Outermost),
        };
        step.into_iter().for_each(|step| learn(frame, step));
    }
    List::of(&addresses[..len.min(DEPTH)])
}

/// The return addresses that led here, innermost first.
#[inline(never)]
pub fn current() -> List {
    let (start, own_stack) = (stack::here(), stack::bounds());
    let stack_end = if own_stack.contains(&start.bottom) { own_stack.end } else { 0 };
    let known = walk(start, stack_end);
    // As a tail call it would not find this frame on the stack.
    known.unwrap_or_else(|| std::hint::black_box(unwind_and_learn(start, stack_end)))
}
