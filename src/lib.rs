//! An Objective-C runtime for Linux. `docs/architecture.md` describes the layers, which are listed
//! here from the top: each uses only those after it, but for `compat` and `arch`, which say how they fit.

mod api;

mod startup;

mod diagnostics;
mod loader;

mod edit;

mod blocks;
mod exceptions;

mod memory;

mod dispatch;

mod compat;
mod model;

mod sys;

mod arch;

/// The parsers, for the fuzz targets. The product's interface is its C headers.
#[doc(hidden)]
pub use {
    exceptions::lsda,
    model::{attributes, encoding},
};
