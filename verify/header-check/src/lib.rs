//! Compares C declarations with Rust definitions, as far as the calling convention can tell.
//!
//! The test links bindgen's translation of the headers together with the runtime, and then reads
//! both from its own debug information. So private types, macros and aliases need no special care.

mod debug_info;
mod shape;

pub use debug_info::Program;
pub use shape::{Field, Shape};
