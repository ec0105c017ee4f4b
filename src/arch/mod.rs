//! All that one CPU needs.

#[cfg_attr(target_arch = "x86_64", path = "x86_64/return_site.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/return_site.rs")]
pub mod return_site;
