//! Tells a language binding from compiled Objective-C, by the image that its calls come from.
//!
//! Bindings for GNUstep, such as Rust's `objc2`, call the ARC functions themselves and count on two
//! of libobjc2's shortcuts; see `memory::pool`. Compiled code gets neither, as either can break it.

use super::{Runtime, pool_owner};
use std::ops::Range;
use std::sync::OnceLock;

/// A list that only grows, and is read without a lock.
struct Spans(OnceLock<Box<(Range<usize>, Spans)>>);

/// The runtime's own image, and each whose compiled code uses messages.
static OBJECTIVE_C: Spans = Spans(OnceLock::new());

/// The end of the list, unless a span in it holds `address`.
fn end_without(address: usize) -> Option<&'static Spans> {
    let mut spans = &OBJECTIVE_C;
    while let Some((span, rest)) = spans.0.get().map(Box::as_ref) {
        if span.contains(&address) {
            return None;
        }
        spans = rest;
    }
    Some(spans)
}

/// `span` stays mapped for good.
pub fn note_objective_c(_runtime: &mut Runtime, span: Range<usize>) {
    if let Some(end) = end_without(span.start) {
        end.0.get_or_init(|| Box::new((span, Spans(OnceLock::new()))));
    }
}

/// Whether the code at `address` is a binding that runs with GNUstep's Foundation.
pub fn is_gnustep_binding(address: usize) -> bool {
    pool_owner::has_foundation() && pool_owner::delegate().is_none() && end_without(address).is_some()
}
