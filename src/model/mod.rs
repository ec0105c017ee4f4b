//! Data and queries: classes, selectors, methods, ivars, properties, protocols, type encodings.

pub mod attributes;
pub mod encoding;
