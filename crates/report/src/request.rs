//! How `objc-run --report` talks to a running process.
//!
//! It connects to an abstract socket, writes switches as for `OBJC_DIAGNOSTICS`, and ends its side. The reply
//! is one of the bytes below, and then the report or the reason that there is none.

/// The process id follows.
pub const SOCKET_PREFIX: &str = "libobjc-rs/";
pub const MOST_BYTES: usize = 16 * 1024;

pub const CLEAN: u8 = b'0';
pub const HAS_PROBLEMS: u8 = b'1';
pub const FAILED: u8 = b'!';
