pub mod gcc_frame;
pub mod machine;
pub mod messengers;
pub mod return_site;
pub mod tracing;
pub mod trampolines;
