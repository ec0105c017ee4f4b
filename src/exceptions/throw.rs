//! Starting an exception, sending it on, and what happens when nothing takes it.

use std::ffi::c_void;
use std::fmt::Arguments;

use super::cxx::Library;
use super::hooks::{PREPROCESSOR, UNCAUGHT_HANDLER};
use super::record::{Hold, Record};
use super::unwind::Exception;
use super::{handlers, opaque};
use crate::compat::dialect::Behaviour;
use crate::model::{ClassRef, Object, known};
use crate::sys::{debugger, fatal, report};
use crate::{dispatch, memory};

/// `@throw`.
///
/// # Safety
/// `thrown` is null, an object, or what a running handler for anything received.
// The unwinder steps through every frame twice, and that is nearly all the cost of an exception.
// So this shares the entry point's frame, and the work that needs registers saved is out of line.
#[inline(always)]
pub unsafe fn throw(thrown: *mut c_void) -> ! {
    // SAFETY: the caller's promise.
    let exception = unsafe { prepare(thrown) };
    exception.raise();
    unhandled(exception)
}

#[inline(never)]
unsafe fn prepare(thrown: *mut c_void) -> Exception {
    // SAFETY: as for `throw`.
    if let Some(exception) = unsafe { opaque::from_token(thrown) } {
        send_on(exception);
    }
    // SAFETY: it is no token, so it is null or an object.
    let mut object = unsafe { Object::from_ptr(thrown.cast()) };
    if let Some(object) = object {
        opaque::rethrow_if_box(object);
    }
    if let Some(preprocess) = PREPROCESSOR.get() {
        object = preprocess(object);
    }
    // Unwinding may drain the pool that holds the object, and an `exception_ptr` outlives any.
    if object.is_some_and(is_counted) {
        memory::retain(object);
        return Record::new(object, Hold::Retained, terminate).exception();
    }
    Record::new(object, Hold::Unretained, terminate).exception()
}

/// Instances of GCC's `Object`, and of many small root classes, have no count at all.
fn is_counted(object: Object) -> bool {
    let has_methods = |class| dispatch::responds(class, known::RETAIN) && dispatch::responds(class, known::RELEASE);
    object.try_class().is_some_and(has_methods)
}

/// Rethrows the innermost handler's exception.
#[inline(always)]
pub fn rethrow() -> ! {
    send_on(prepare_rethrow())
}

#[inline(never)]
fn prepare_rethrow() -> Exception {
    let Some(exception) = handlers::innermost() else {
        fatal!("objc_exception_rethrow was called outside an exception handler")
    };
    if let Some(the_box) = Record::of(exception).filter(|record| record.is_box()).and_then(|record| record.object()?) {
        opaque::rethrow_if_box(the_box);
    }
    exception
}

/// Raises an exception that a handler received.
#[inline(always)]
pub(super) fn send_on(exception: Exception) -> ! {
    handlers::mark_rethrown(exception);
    // Only a foreign one can be a forced unwind, and asking the unwinder costs a frame.
    if Record::of(exception).is_some() {
        exception.raise();
    } else {
        exception.raise_again();
    }
    unhandled(exception)
}

/// Ends the program because `exception` has no handler, or may not leave a function.
#[cold]
pub(super) fn unhandled(exception: Exception) -> ! {
    if let Some(record) = Record::of(exception) {
        // A terminate handler looks at the exception with `throw;`.
        record.begin_catch();
    }
    stop(exception)
}

/// Ends the program, blaming the exception that is being handled, if there is one.
pub extern "C-unwind" fn terminate() -> ! {
    match handlers::innermost() {
        Some(exception) => stop(exception),
        None => end(format_args!("objc_terminate was called, as when an exception leaves a cleanup during unwinding")),
    }
}

fn stop(exception: Exception) -> ! {
    let Some(record) = Record::of(exception) else {
        end(format_args!("uncaught foreign exception of class {:#018x}", exception.class()))
    };
    let Some(object) = record.object() else {
        if let Some(handler) = Library::find().and_then(Library::terminate_handler) {
            // SAFETY: it takes nothing.
            unsafe { handler() }
        }
        fatal!("uncaught C++ exception of type {}", record.thrown_type().name().to_string_lossy())
    };
    // The handler may free the object.
    let class = object.and_then(Object::try_class).map(ClassRef::visible);
    // A handler may exit, whereas a debugger takes back a call that aborts.
    if let Some(class) = class.filter(|_| debugger::is_evaluating()) {
        fatal!("the debugger's expression threw an exception of class {class}");
    }
    if let Some(handler) = UNCAUGHT_HANDLER.get() {
        handler(object);
    }
    match (object, class) {
        (_, Some(class)) => end(format_args!("uncaught exception of class {class}")),
        (Some(object), None) => end(format_args!("uncaught exception {:p}, which has no class", object.as_ptr())),
        (None, None) => end(format_args!("uncaught exception: nil was thrown")),
    }
}

/// Apple's runtime ends a program through `std::terminate`, where crash reporters listen. The others abort.
fn end(cause: Arguments<'_>) -> ! {
    report::print(cause);
    let ends_through_cxx = Behaviour::UncaughtObjectTerminates.holds_for_process();
    if let Some(handler) = ends_through_cxx.then(Library::find).flatten().and_then(Library::terminate_handler) {
        // SAFETY: it takes nothing.
        unsafe { handler() }
    }
    std::process::abort()
}
