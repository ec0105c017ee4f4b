//! A stack block that is retained, which does not copy it, by an owner that outlasts it.
//!
//! A property or an association is reported at once. Any other retain may be one that ARC makes for
//! a parameter, so it is a mistake only if the block's frame ends before the matching release.

use super::{CHECKS, report_once};
use crate::diagnostics::findings;
use crate::diagnostics::peek::{WORD, word_at};
use crate::diagnostics::sites::List;
use crate::diagnostics::stack::{self, Frame};
use crate::dispatch::{lookup, responds};
use crate::model::events::Event;
use crate::model::{ClassRef, Counting, Object, known};
use crate::sys::thread;
use objc_report::finding::Finding;

#[derive(Clone, Copy)]
pub struct Retained {
    thread: usize,
    address: usize,
    header: [usize; 4],
    home: Home,
    stack: List,
}

/// Tells one call of a function from whatever later uses the same stack.
#[derive(Clone, Copy, PartialEq)]
struct Home {
    function: usize,
    end: usize,
    returns_to: usize,
}

fn home_of(address: usize) -> Option<Home> {
    let (mut inner, mut home): (Option<Frame>, _) = (None, None);
    stack::unwind(&mut |frame| {
        if frame.bottom > address {
            let function = inner.map(|inner| stack::function_at(inner.resumes_at - 1));
            home = function.map(|function| Home { function, end: frame.bottom, returns_to: frame.resumes_at });
        }
        inner = Some(frame);
        frame.bottom <= address
    });
    home
}

/// # Safety
/// A block is, or was, at `address` on this thread's stack.
unsafe fn header_at(address: usize) -> [usize; 4] {
    // SAFETY: the caller's promise.
    [0, 1, 2, 3].map(|index| unsafe { word_at(address + index * WORD) })
}

impl Retained {
    /// Quick, and notices every block that can no longer be called.
    fn is_overwritten(&self) -> bool {
        let own_stack = stack::bounds();
        let is_below = own_stack.contains(&stack::here().bottom) && self.address < stack::here().bottom;
        // SAFETY: just checked. A thread that has ended may have had the same id and another stack.
        is_below || !own_stack.contains(&self.address) || unsafe { header_at(self.address) } != self.header
    }

    fn is_outlived(&self) -> bool {
        self.is_overwritten() || home_of(self.address).is_some_and(|home| home != self.home)
    }

    fn report(self) {
        let message =
            format!("the stack block at {:#x} was retained, not copied, and its scope has ended", self.address);
        report_once(Finding::new("stack-block", self.stack.number(), self.address, message), "");
    }
}

/// A Foundation gives blocks a `-retain` of their own, which copies.
fn stays_on_stack(object: Object) -> bool {
    let is_stack_block = |class: &ClassRef| class.is_registered() && class.flags().counting() == Counting::StackBlock;
    object.try_class().filter(is_stack_block).is_some_and(|class| {
        let root = class.ancestry().last().filter(|&root| Some(root) != class.superclass());
        lookup::listed(class, known::RETAIN) == root.and_then(|root| lookup::listed(root, known::RETAIN))
    })
}

/// Takes this thread's latest entry that `is_wanted`, which runs under a leaf lock.
fn take_latest(is_wanted: &dyn Fn(&Retained) -> bool) -> Option<Retained> {
    let blocks = &mut CHECKS.lock().stack_blocks;
    Some(blocks.remove(blocks.iter().rposition(|block| block.thread == thread::id() && is_wanted(block))?))
}

fn retained(block: Object) {
    let address = block.address();
    if let Some(home) = stack::bounds().contains(&address).then(|| home_of(address)).flatten() {
        // SAFETY: just checked.
        let (header, stack) = (unsafe { header_at(address) }, List::of(&stack::callers()));
        CHECKS.lock().stack_blocks.push(Retained { thread: thread::id(), address, header, home, stack });
    }
}

fn released(block: Object) {
    if let Some(entry) = take_latest(&|entry| entry.address == block.address()).filter(Retained::is_outlived) {
        entry.report();
    }
}

fn take_overwritten() -> Option<Retained> {
    let blocks = &mut CHECKS.lock().stack_blocks;
    // Only the latest is tested, so that deep recursion does not make each event slow.
    let latest = blocks.iter().rposition(|block| block.thread == thread::id())?;
    blocks[latest].is_overwritten().then(|| blocks.remove(latest))
}

pub fn notice(event: Event) {
    std::iter::from_fn(take_overwritten).for_each(Retained::report);
    match event {
        Event::Keep(object) if stays_on_stack(object) => {
            let message =
                format!("the stack block at {:#x} is being kept by retaining it, not copying", object.address());
            report_once(findings::here("stack-block", object.address(), message), "");
        }
        // Where blocks have a `-retain`, the runtime goes on to send it.
        Event::Retain(object) if stays_on_stack(object) && !responds(object.class(), known::RETAIN) => retained(object),
        Event::Release(object) if stays_on_stack(object) => released(object),
        Event::Send { receiver, selector, .. } if selector == known::RETAIN && stays_on_stack(receiver) => {
            retained(receiver)
        }
        Event::Send { receiver, selector, .. } if selector == known::RELEASE && stays_on_stack(receiver) => {
            released(receiver)
        }
        _ => {}
    }
}

/// Of this thread.
pub fn report_all_outlived() {
    let (outlived, in_scope): (Vec<_>, Vec<_>) =
        std::iter::from_fn(|| take_latest(&|_| true)).partition(Retained::is_outlived);
    CHECKS.lock().stack_blocks.extend(in_scope.into_iter().rev());
    outlived.into_iter().for_each(Retained::report);
}
