//! What is here for one client or one compiler format, and would otherwise not be.
//!
//! It is one layer with `model`: each uses the other.

pub mod block_classes;
pub mod dialect;
pub mod foundation;
pub mod gcc_instances;
pub mod objfw;
pub mod preloading;
pub mod symbols;
