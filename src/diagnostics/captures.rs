//! Learns which of a block's captures it owns, by watching its copy helper take them.
//!
//! Only Apple's ABI describes captures, and calling a helper on a made-up block is unsafe: C++ and
//! other languages run destructors there.

use super::live::{self, Record};
use super::peek::{WORD, owners_at, word_at};
use super::sites::List;
use crate::model::Object;
use crate::model::block::{Block, Literal};
use crate::sys::{Finally, per_thread};
use objc_report::process::Kind;
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What each copy helper that is running on this thread has retained, innermost last. Addresses are
/// inverted here, so that the memory keeps no object from being reported as lost.
#[derive(Default)]
struct Retained(RefCell<Vec<Vec<usize>>>);

/// On all threads. It spares most retains the search for their thread's list.
/// ORDERING: a thread needs to see only its own.
static RUNNING_HELPERS: AtomicUsize = AtomicUsize::new(0);

fn change_retained(change: impl FnOnce(&mut Vec<usize>)) {
    if RUNNING_HELPERS.load(Relaxed) != 0
        && let Some(helpers) = per_thread::existing::<Retained>()
    {
        // A signal handler may find it borrowed.
        _ = helpers.0.try_borrow_mut().map(|mut helpers| helpers.last_mut().map(change));
    }
}

fn take_one(addresses: &mut Vec<usize>, address: usize) -> bool {
    addresses.iter().position(|&each| each == !address).map(|index| addresses.swap_remove(index)).is_some()
}

pub fn note_retain(object: Object) {
    change_retained(|retained| retained.push(!object.address()));
}

pub fn note_release(object: Object) {
    change_retained(|retained| _ = take_one(retained, object.address()));
}

/// Calls `copy`, which fills `memory` from `original`. Runs user code.
pub fn watch_copy(original: Block, memory: NonNull<c_void>, copy: &mut dyn FnMut()) {
    if original.helpers().is_none()
        || per_thread::existing::<Retained>().is_some_and(|it| it.0.try_borrow_mut().is_err())
    {
        return copy();
    }
    let offsets = (size_of::<Literal>()..original.size().saturating_sub(WORD - 1)).step_by(WORD);
    // SAFETY: both blocks are alive and have the original's size.
    let before = |offset| unsafe { word_at(original.as_object().address() + offset) };
    // SAFETY: as above.
    let after = |offset| unsafe { word_at(memory.addr().get() + offset) };

    // Copying a heap block raises no event, but its count shows it.
    let is_block = |&address: &usize| live::find(address).is_some_and(|record| record.kind() == Kind::Block);
    let counts: Vec<_> = offsets.clone().map(before).filter(is_block).map(|it| (!it, owners_at(it))).collect();

    let (helpers, mut retained) = (per_thread::get::<Retained>(), Vec::new());
    helpers.0.borrow_mut().push(Vec::new());
    RUNNING_HELPERS.fetch_add(1, Relaxed);
    let finish = Finally(|| {
        RUNNING_HELPERS.fetch_sub(1, Relaxed);
        retained = helpers.0.borrow_mut().pop().unwrap_or_default();
    });
    copy();
    drop(finish);

    let is_owned = |&offset: &usize| {
        let captured = after(offset);
        let has_gained = || counts.iter().any(|&(block, count)| block == !captured && owners_at(captured) > count);
        match live::find(captured).map(Record::kind) {
            Some(Kind::Instance | Kind::FoundationInstance) => take_one(&mut retained, captured),
            Some(Kind::Block) => captured != before(offset) || take_one(&mut retained, captured) || has_gained(),
            Some(Kind::Variable) => true,
            None => false,
        }
    };
    let owned: Vec<_> = offsets.filter(is_owned).collect();
    live::find(memory.addr().get()).into_iter().for_each(|block| block.set_captures(List::of(&owned)));
}
