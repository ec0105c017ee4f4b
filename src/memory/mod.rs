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

pub use ownership::{release, retain};
