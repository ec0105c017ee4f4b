//! Mistakes that a program survives for a while. Each is reported once for each stack that makes it.

mod stack_blocks;
mod types;

use super::sites::{self, List};
use super::{findings, is_reentered, sends};
use crate::dispatch::lookup;
use crate::memory::pool;
use crate::model::events::Event;
use crate::model::shared_table::hash_name;
use crate::model::{ClassRef, Object, Sel, known};
use crate::sys::lock::{Mutex, Rank};
use crate::sys::per_thread;
use crate::sys::thread::{self, Stage};
use crate::sys::{Map, new_map};
use objc_report::finding::Finding;
use std::cell::Cell;

pub struct Checks {
    /// Each finding's stack, with a hash of its kind and subject.
    reported: Map<usize, ()>,
    stack_blocks: Vec<stack_blocks::Retained>,
}

pub static CHECKS: Mutex<Checks> = Mutex::new(Rank::Leaf, Checks { reported: new_map(), stack_blocks: Vec::new() });

/// What one thread did last.
#[derive(Default)]
struct Recent {
    /// The address and selector of the last send that found no method.
    miss: Cell<Option<(usize, Sel)>>,
    /// A function's result that went on no pool, where it was returned, and the height that it gave the stack.
    loose_result: Cell<Option<(Object, List, usize)>>,
}

/// `subject` tells apart the findings of one kind that one stack can have.
#[cold]
fn report_once(finding: Finding, subject: &str) {
    let about = hash_name(finding.kind.as_bytes()) ^ hash_name(subject.as_bytes());
    let is_new = CHECKS.lock().reported.insert((finding.stacks[0].1 as usize) << 32 | about as usize, ()).is_none();
    if is_new {
        findings::report(&finding);
    }
}

pub fn notice(event: Event) {
    settle_loose_result();
    stack_blocks::notice(event);
    match event {
        Event::Send { receiver, class, selector } => check_send(receiver, class, selector),
        Event::Unanswered { receiver, selector } => report_unanswered(receiver, selector),
        // The runtime itself is draining the pool of a thread that ends.
        Event::AutoreleasedWithoutPool { .. } if thread::current().stage.get() == Stage::Exiting => {}
        Event::AutoreleasedWithoutPool { object, is_result: false } => report_no_pool(object, sites::current()),
        Event::AutoreleasedWithoutPool { object, is_result: true } => {
            per_thread::get::<Recent>().loose_result.set(Some((object, sites::current(), pool::pending(|_| true))));
        }
        Event::PoppedOnAnotherThread { token } => {
            let message =
                format!("the autorelease pool {token:#x} was pushed on another thread, so nothing is released");
            report_once(findings::here("wrong-thread", token, message), "");
        }
        _ => {}
    }
}

/// Reports what only the passing of time would have shown.
pub fn settle() {
    if !is_reentered() {
        settle_loose_result();
        stack_blocks::report_all_outlived();
    }
}

/// A caller claims a result at once or never, so by the next event it is known which.
fn settle_loose_result() {
    if let Some((object, site, height)) = per_thread::get::<Recent>().loose_result.take()
        && pool::pending(|_| true) >= height
    {
        report_no_pool(object, site);
    }
}

#[cold]
fn report_no_pool(object: Object, site: List) {
    let (class, address) = (object.class().visible(), object.address());
    let message = format!("the {class} at {address:#x} was autoreleased with no pool in place");
    report_once(Finding::new("no-pool", site.number(), address, message).with("class", &class), "");
}

fn check_send(receiver: Object, class: ClassRef, selector: Sel) {
    // A Foundation's forwarding ends in this message, whose argument cannot be seen from here.
    if selector == known::DOES_NOT_RECOGNIZE
        && let Some((_, missed)) =
            per_thread::get::<Recent>().miss.get().filter(|&(address, _)| address == receiver.address())
    {
        report_unanswered(receiver, missed);
    }
    let Some(method) = lookup::method(class, selector) else {
        return per_thread::get::<Recent>().miss.set(Some((receiver.address(), selector)));
    };
    if let (Some(sent), Some(own)) = (selector.types(), method.types)
        && sent != own
        && !types::agree(sent.bytes(), own.bytes())
    {
        let (send, address) = (sends::name(class, selector), receiver.address());
        let message = format!("{send} was sent to {address:#x} with the types {sent}, but the method has {own}");
        let finding = findings::here("type-mismatch", address, message).with("class", &class.visible());
        report_once(finding.with("selector", &selector).with("sent_types", &sent).with("method_types", &own), &send);
    }
}

#[cold]
fn report_unanswered(receiver: Object, selector: Sel) {
    per_thread::get::<Recent>().miss.set(None);
    let (class, address) = (receiver.class(), receiver.address());
    let send = sends::name(class, selector);
    let finding = findings::here("unanswered", address, format!("nothing answers {send}, sent to {address:#x}"));
    report_once(finding.with("class", &class.visible()).with("selector", &selector), &send);
}
