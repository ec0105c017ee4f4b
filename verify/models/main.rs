//! Each model drives the runtime through its C functions. `LOOM_MAX_PREEMPTIONS` deepens the search.

mod cache;
mod count;
mod heap;
mod initialize;
mod runtime;
