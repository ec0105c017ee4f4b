//! Learns which of a block's captures it owns, by watching its copy helper take them.
//!
//! Only Apple's ABI describes captures, and calling a helper on a made-up block is unsafe: C++ and
//! other languages run destructors there.

use crate::diagnostics::live::{Kind, LIVE};
use crate::diagnostics::peek::{WORD, owners_at, word_at};
use crate::diagnostics::sites::List;
use crate::model::Object;
use crate::model::block::{Block, Literal};
use crate::sys::{Finally, per_thread};
use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::NonNull;

/// What each copy helper that is running on this thread has retained, innermost last.
#[derive(Default)]
struct Retained(RefCell<Vec<Vec<usize>>>);

fn change_retained(change: impl FnOnce(&mut Vec<usize>)) {
    if let Some(helpers) = per_thread::existing::<Retained>() {
        helpers.0.borrow_mut().last_mut().map(change);
    }
}

fn take_one(addresses: &mut Vec<usize>, address: usize) -> bool {
    addresses.iter().position(|&each| each == address).map(|index| addresses.swap_remove(index)).is_some()
}

pub fn note_retain(object: Object) {
    change_retained(|retained| retained.push(object.address()));
}

pub fn note_release(object: Object) {
    change_retained(|retained| _ = take_one(retained, object.address()));
}

/// Calls `copy`, which fills `memory` from `original`. Runs user code.
pub fn watch_copy(original: Block, memory: NonNull<c_void>, copy: &mut dyn FnMut()) {
    if original.helpers().is_none() {
        return copy();
    }
    let offsets = (size_of::<Literal>()..original.size().saturating_sub(WORD - 1)).step_by(WORD);
    // SAFETY: both blocks are alive and have the original's size.
    let before = |offset| unsafe { word_at(original.as_object().address() + offset) };
    // SAFETY: as above.
    let after = |offset| unsafe { word_at(memory.addr().get() + offset) };

    // Copying a heap block raises no event, but its count shows it.
    let live = LIVE.lock();
    let is_block = |address: &usize| live.allocations.get(address).is_some_and(|it| matches!(it.kind, Kind::Block(_)));
    let counts: Vec<_> = offsets.clone().map(before).filter(is_block).map(|it| (it, owners_at(it))).collect();
    drop(live);

    let (helpers, mut retained) = (per_thread::get::<Retained>(), Vec::new());
    helpers.0.borrow_mut().push(Vec::new());
    let finish = Finally(|| retained = helpers.0.borrow_mut().pop().unwrap_or_default());
    copy();
    drop(finish);

    let live = LIVE.lock();
    let is_owned = |&offset: &usize| {
        let captured = after(offset);
        let has_gained = || counts.iter().any(|&(block, count)| block == captured && owners_at(block) > count);
        match live.allocations.get(&captured).map(|it| it.kind) {
            Some(Kind::Instance | Kind::FoundationInstance) => take_one(&mut retained, captured),
            Some(Kind::Block(_)) => captured != before(offset) || take_one(&mut retained, captured) || has_gained(),
            Some(Kind::Variable) => true,
            None => false,
        }
    };
    let owned: Vec<_> = offsets.filter(is_owned).collect();
    drop(live);
    let owned = List::of(&owned);
    if let Some(block) = LIVE.lock().allocations.get_mut(&memory.addr().get()) {
        block.kind = Kind::Block(owned);
    }
}
