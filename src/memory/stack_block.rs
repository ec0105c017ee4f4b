//! Retaining a block that is on the stack.
//!
//! That does nothing, unless the class of blocks has a `-retain` that copies, as under GNUstep's
//! Foundation. Two kinds of caller must then be served. The Foundation keeps the result, as in
//! `NSTimer`, and needs the copy. ARC code from clang 22 takes the result to be the argument, and
//! releases the original. So a stack block has one such copy, and stands for it while it lives:
//! to retain, release or autorelease either is the same.

use super::ownership::release;
use super::weak;
use super::weak_variable::WeakVariable;
use crate::dispatch::{responds, send};
use crate::model::block::Block;
use crate::model::{ClassRef, Counting, Id, Object, known};
use crate::sys::side_table::SideTable;

/// By the address of the original. An entry is its block's only if the block has been marked, since
/// the block that made it may have gone.
pub static COPIES: SideTable<WeakVariable, 1> = SideTable::new();

fn as_stack_block(object: Object, class: ClassRef) -> Option<Block> {
    // SAFETY: only blocks are counted as such.
    (class.flags().counting() == Counting::StackBlock).then(|| unsafe { Block::from_object(object) })
}

/// Runs no user code, since the runtime counts heap blocks itself.
fn retained_copy(block: Block) -> Id {
    let (address, copy) = (block.as_object().address(), WeakVariable::default());
    let stripe = block.stands_for_a_copy().then(|| COPIES.lock(address))?;
    copy.set(stripe.entries(|copies| copies.get(address).map(|copy| copy.get()))?);
    drop(stripe);
    weak::load_retained(&copy)
}

/// Leaves any object but a stack block alone. `class` is the object's. Runs user code.
#[inline]
pub fn retain(object: Object, class: ClassRef) -> Id {
    let Some(block) = as_stack_block(object, class).filter(|_| responds(class, known::RETAIN)) else {
        return Some(object);
    };
    // SAFETY: `-retain` takes no arguments and returns an object.
    retain_or_copy(block, || unsafe { send(object, known::RETAIN) })
}

/// Retains the copy that a stack block stands for, which `copy` makes if there is none.
pub fn retain_or_copy(block: Block, copy: impl FnOnce() -> Id) -> Id {
    retained_copy(block)
        .or_else(|| copy().map(|copy| if copy == block.as_object() { copy } else { adopt_copy(block, copy) }))
}

/// Returns `copy`, or the one that another thread made first.
fn adopt_copy(block: Block, copy: Object) -> Object {
    let (address, reference) = (block.as_object().address(), WeakVariable::default());
    weak::init(&reference, Some(copy));
    let stripe = COPIES.lock(address);
    if let Some(earlier) = retained_copy(block) {
        drop(stripe);
        release(Some(copy));
        return earlier;
    }
    stripe.entries(|copies| copies.get_or_insert_with(address, WeakVariable::default).set(reference.get()));
    // SAFETY: the block is on a stack.
    unsafe { block.mark_as_standing_for_a_copy() };
    copy
}

/// The copy that `object` stands for, of which the caller is an owner. `class` is the object's.
#[inline]
pub fn owned_copy(object: Object, class: ClassRef) -> Id {
    retained_copy(as_stack_block(object, class).filter(|block| block.stands_for_a_copy())?)
        .inspect(|&copy| release(Some(copy)))
}
