//! What is here for one client or one compiler format, and would otherwise not be.
//!
//! It is one layer with `model`: each uses the other.

pub mod block_classes;
pub mod foundation;
pub mod gcc_instances;
pub mod objfw;
pub mod symbols;
