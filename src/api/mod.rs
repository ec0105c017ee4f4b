//! The exported C functions, a file for each topic. The headers in `include/` document them.
//!
//! Handles have the ABI of the C types, and carry the promise that every caller makes: each
//! argument is null or what its type says. A function is `unsafe` only where it asks for more.
//! One that can run user code is `C-unwind`.

mod accessors;
mod alignment;
mod allocation;
mod apple;
mod apple_queries;
mod arc;
mod associations;
mod blocks;
mod blocks_runtime;
mod c_types;
mod class_lookup;
mod class_pairs;
mod classes;
mod diagnostics;
mod encoding;
mod exceptions;
mod foundation;
mod gcc_locks;
mod gcc_malloc;
mod gcc_threads;
mod images;
mod inline;
mod ivars;
mod language;
mod loading;
mod messages;
mod methods;
mod objects;
mod objfw;
mod properties;
mod protocols;
mod root_class;
mod selectors;
mod signatures;
mod slots;
mod weak;
