//! Recent answers to searches through classes and protocols, which can be had again without a lock.
//!
//! Writers hold the runtime lock. Each answer gets a stamp that is never used again, so a reader
//! that sees the same stamp before and after has read one whole answer. Any change that could make
//! an answer wrong calls [`forget_all`].

use super::Runtime;
use crate::sys::hash_of;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicUsize, fence};

#[repr(align(32))]
struct Memo {
    /// Zero while it is being written.
    stamp: AtomicUsize,
    question: [AtomicUsize; 2],
    answer: AtomicUsize,
}

/// A fixed number of answers. A new one displaces whichever had its place.
pub struct Memos<const COUNT: usize>([Memo; COUNT]);

static MEMOS: Memos<256> = Memos::new();

static LAST_STAMP: AtomicUsize = AtomicUsize::new(0);
static LAST_FORGOTTEN: AtomicUsize = AtomicUsize::new(0);

/// [`Memos::recall`], from the table that most searches share.
#[inline(always)]
pub fn recall(question: [usize; 2], search: impl FnOnce(&mut Runtime) -> usize) -> usize {
    MEMOS.recall(question, search)
}

impl<const COUNT: usize> Memos<COUNT> {
    pub const fn new() -> Self {
        Self(
            [const {
                Memo {
                    stamp: AtomicUsize::new(0),
                    question: [const { AtomicUsize::new(0) }; 2],
                    answer: AtomicUsize::new(0),
                }
            }; COUNT],
        )
    }

    /// What `search` gives. The question stands for what is searched and for what is sought.
    #[inline(always)]
    pub fn recall(&self, question: [usize; 2], search: impl FnOnce(&mut Runtime) -> usize) -> usize {
        let memo = &self.0[hash_of((question[0], question[1])) as usize % COUNT];
        // ORDERING: the Acquire pairs with the last store in `remember`, and the fence with the fence.
        let stamp = memo.stamp.load(Acquire);
        let (is_same, answer) =
            (memo.question.each_ref().map(|word| word.load(Relaxed)) == question, memo.answer.load(Relaxed));
        fence(Acquire);
        // ORDERING: a search that races with a change may give either answer.
        let is_sound = is_same && memo.stamp.load(Relaxed) == stamp && stamp > LAST_FORGOTTEN.load(Relaxed);
        if is_sound { answer } else { remember(memo, question, search) }
    }
}

#[inline(never)]
fn remember(memo: &Memo, question: [usize; 2], search: impl FnOnce(&mut Runtime) -> usize) -> usize {
    let mut runtime = Runtime::lock();
    let answer = search(&mut runtime);
    let stamp = LAST_STAMP.load(Relaxed) + 1;
    LAST_STAMP.store(stamp, Relaxed);
    memo.stamp.store(0, Relaxed);
    // ORDERING: a reader that sees any of the new words then sees that the old stamp has gone.
    fence(Release);
    memo.question.iter().zip(question).for_each(|(word, address)| word.store(address, Relaxed));
    memo.answer.store(answer, Relaxed);
    memo.stamp.store(stamp, Release);
    answer
}

pub fn forget_all(_runtime: &mut Runtime) {
    LAST_FORGOTTEN.store(LAST_STAMP.load(Relaxed), Relaxed);
}
