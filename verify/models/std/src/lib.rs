//! The standard library, but for atomics, spinning and zeroed allocation, which go through loom during a model.

mod atomic;
pub mod model;

pub use std::*;

pub mod alloc {
    pub use crate::model::alloc_zeroed;
    pub use std::alloc::*;
}

pub mod hint {
    pub use crate::model::wait_for_change as spin_loop;
    pub use std::hint::*;
}

pub mod sync {
    pub use std::sync::*;

    pub mod atomic {
        pub use crate::atomic::{AtomicIsize, AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, fence};
        pub use std::sync::atomic::*;
    }
}
