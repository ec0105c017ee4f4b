//! An Objective-C runtime for Linux. `docs/architecture.md` describes the layers.

pub mod model;
