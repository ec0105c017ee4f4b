//! Each thread's stack of running Objective-C handlers.
//!
//! It is apart from the C++ library's list, which may not exist and cannot hold a foreign
//! exception beside any other.

use std::cell::Cell;
use std::ffi::c_void;
use std::{iter, ptr};

use super::cxx::Library;
use super::opaque;
use super::record::{Record, innermost_caught_by};
use super::unwind::Exception;
use crate::sys::{fatal, thread};

struct Handler {
    exception: Exception,
    /// Only for a foreign exception; a [`Record`] keeps its own count.
    rethrew: Cell<bool>,
    outer: *mut Handler,
}

fn top() -> &'static Cell<*mut c_void> {
    &thread::current().handler
}

/// Innermost first. The references last until the next [`end_catch`].
fn running() -> impl Iterator<Item = &'static Handler> {
    // SAFETY: the list belongs to this thread, and holds boxes that only `end_catch` frees.
    let handler = |link: *mut Handler| unsafe { link.as_ref() };
    iter::successors(handler(top().get().cast()), move |inner| handler(inner.outer))
}

/// Starts a handler, and returns its value: the object, or else a token.
pub fn begin_catch(exception: Exception) -> *mut c_void {
    let handler = Handler { exception, rethrew: Cell::new(false), outer: top().get().cast() };
    top().set(Box::into_raw(Box::new(handler)).cast());
    let record = Record::of(exception);
    if let Some(record) = record {
        record.begin_catch();
    }
    match record.and_then(Record::object) {
        Some(object) => object.map_or(ptr::null_mut(), |object| object.as_ptr().cast()),
        None => opaque::token(exception),
    }
}

/// Ends the innermost handler, and deletes its exception if that is over. Can run user code.
pub fn end_catch() {
    if top().get().is_null() {
        fatal!("objc_end_catch was called outside an exception handler");
    }
    // SAFETY: `begin_catch` leaked this box, and it leaves the list here.
    let Handler { exception, rethrew, outer } = *unsafe { Box::from_raw(top().get().cast()) };
    top().set(outer.cast());
    if rethrew.get() {
        return;
    }
    if let Some(record) = Record::of(exception) {
        // SAFETY: this ends the `begin_catch` that made the handler.
        unsafe { record.end_catch() }
    } else if let Some(outer) = running().find(|outer| outer.exception == exception) {
        outer.rethrew.set(false);
    } else {
        // SAFETY: that was its only handler, and it did not rethrow.
        unsafe { exception.delete() }
    }
}

/// The exception that `@throw;` means.
pub(super) fn innermost() -> Option<Exception> {
    running().next().map(|handler| handler.exception).or_else(|| innermost_caught_by(Library::find()?))
}

/// Whether leaving a handler of either language would delete `exception`.
pub(super) fn is_caught(exception: Exception) -> bool {
    match Record::of(exception) {
        Some(record) => record.is_caught(),
        None => holders(exception).next().is_some() || cxx_holder(exception).is_some(),
    }
}

/// Keeps the handlers that hold `exception` from deleting it as it unwinds them.
pub(super) fn mark_rethrown(exception: Exception) {
    if let Some(record) = Record::of(exception) {
        return record.mark_rethrown();
    }
    holders(exception).for_each(|handler| handler.rethrew.set(true));
    if let Some(library) = cxx_holder(exception) {
        library.globals().caught.set(ptr::null_mut());
    }
}

fn holders(foreign: Exception) -> impl Iterator<Item = &'static Handler> {
    running().filter(move |handler| handler.exception == foreign && !handler.rethrew.get())
}

fn cxx_holder(foreign: Exception) -> Option<&'static Library> {
    Library::find().filter(|library| innermost_caught_by(library) == Some(foreign))
}
