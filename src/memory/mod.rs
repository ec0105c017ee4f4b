//! The lives of objects: allocation, counts, pools, weak references, associations, properties and monitors.

pub mod accessor;
pub mod association;
pub mod count;
pub mod direct;
pub mod heap;
pub mod instance;
pub mod ivars;
pub mod monitor;
pub mod ownership;
pub mod pool;
pub mod side_entries;
mod thread_exit;
pub mod weak;
pub mod weak_cache;
pub mod weak_ticket;

pub use ownership::{release, retain};

use crate::sys::fork::LockSets;

/// Whether this thread is in user code that runs under a lock, such as a custom `-retain`.
#[cold]
pub fn is_under_a_stripe() -> bool {
    accessor::PROPERTY_LOCKS.any_is_mine()
        || association::ASSOCIATIONS.any_is_mine()
        || weak_ticket::REFERENCES.any_is_mine()
}

pub fn start() {}

/// For `fork`: the locks that user code can run under.
pub static STRIPES: LockSets =
    LockSets(&[&monitor::MONITORS, &accessor::PROPERTY_LOCKS, &association::ASSOCIATIONS, &weak_ticket::REFERENCES]);

/// For `fork`: the locks that are taken inside any other.
pub static LEAF_LOCKS: LockSets = LockSets(&[]);
