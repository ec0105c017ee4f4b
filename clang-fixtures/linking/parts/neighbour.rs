//! Somebody else's Rust library.

use std::panic;

/// Passes `value` through an allocation and a panic.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_round_trip(value: i32) -> i32 {
    let payload = panic::catch_unwind(|| panic::resume_unwind(Box::new(value))).unwrap_err();
    *payload.downcast().expect("the payload is what was thrown")
}
