//! The lives of objects. Read the files in this order; each group builds on those before it.
//!
//! | Files | Job |
//! |---|---|
//! | [`count`], [`heap`], [`side_count`] | the count word, and its two homes |
//! | [`counter`], [`allocation`] | who keeps an object's count; where its memory comes from |
//! | [`ownership`], [`instance`] | retain and release; making and destroying an instance |
//! | [`weak_variable`], [`weak`], [`hand_off`], [`pool`] | weak references; autorelease pools |
//! | [`accessor`], [`association`], [`monitor`], [`ivars`], [`class_change`], [`stack_block`], [`foundation_count`] | what is built on them |
//!
//! The one step back is an object's end, when [`instance`] ends its weak references and associations.

pub mod accessor;
pub mod allocation;
pub mod association;
pub mod class_change;
pub mod count;
pub mod counter;
pub mod foundation_count;
pub mod hand_off;
pub mod heap;
pub mod instance;
pub mod ivars;
pub mod monitor;
pub mod ownership;
pub mod pool;
pub mod side_count;
pub mod stack_block;
pub mod weak;
pub mod weak_variable;

pub use ownership::{release, retain};

use crate::sys::debugger::describe;
use crate::sys::fork::LockSets;
use crate::sys::thread_exit;

pub fn start() {
    allocation::start();
    thread_exit::start(|| {
        pool::drain_at_exit();
        heap::empty_thread_cache();
    });
}

/// Whether this thread is in user code that runs under a lock, such as a custom `-retain`.
#[cold]
pub fn is_under_a_stripe() -> bool {
    accessor::PROPERTY_LOCKS.any_is_mine() || association::ASSOCIATIONS.any_is_mine() || weak::LOADS.any_is_mine()
}

/// For `fork`: the locks that user code can run under.
pub static STRIPES: LockSets = LockSets(&[
    &monitor::MONITORS,
    &accessor::PROPERTY_LOCKS,
    &association::ASSOCIATIONS,
    &stack_block::COPIES,
    &weak::LOADS,
]);

/// For `fork`: the locks that are taken inside any other.
pub static LEAF_LOCKS: LockSets = LockSets(&[&side_count::TABLE, &heap::LOCKS]);

describe!(heap {
    start: heap::Bounds::START,
    length: heap::Bounds::LENGTH,
    alignment: heap::ALIGNMENT,
    header: heap::HEADER_BYTES,
    slab_bytes: heap::SLAB_BYTES,
    description: size_of::<heap::Slab>(),
    reciprocal: heap::Slab::RECIPROCAL;
    bounds: heap::BOUNDS,
});
