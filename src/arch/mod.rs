//! All that one CPU needs. Each CPU's folder has the same files, with the same public names.
//!
//! `machine.rs` stands alone, below every layer. Each other file is the CPU's half of one module,
//! which it may use: `messengers` and `gcc_frame` of `dispatch`, `trampolines` of `blocks`, `tracing`
//! of `diagnostics`, and `return_site` of `memory::hand_off`.

pub mod alias;

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
compile_error!("this runtime supports only x86_64 and aarch64; docs/architecture.md says how to add a CPU");

#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
mod cpu;

pub use cpu::*;
