//! Exceptions that hold no object, as Objective-C handlers see them.
//!
//! A handler for the class that the boxing hook names gets a *box*, an object that owns the
//! exception from then on. A handler for anything gets a *token*, which is the exception's own
//! address; compilers pass it to `objc_exception_throw` to rethrow, and use it for nothing else.

use std::ffi::c_void;
use std::ptr::NonNull;

use super::cxx::{Flavor, Library};
use super::hooks::BOX_CLASS_FINDER;
use super::log::Log;
use super::record::{Record, innermost_caught_by};
use super::unwind::Exception;
use crate::dispatch;
use crate::model::{ClassRef, Id, Object, known};

/// The classes of all exceptions that have had a token. A token starts with one of these words
/// where an object has its class, and the runtime is not told when a token goes out of use.
static TOKEN_CLASSES: Log<u64> = Log::new();

pub fn token(exception: Exception) -> *mut c_void {
    if !TOKEN_CLASSES.iter().any(|class| class == exception.class()) {
        TOKEN_CLASSES.push(exception.class());
    }
    exception.header().as_ptr().cast()
}

/// The exception that `thrown` stands for, if it is not really an object.
///
/// # Safety
/// `thrown` is null, an object, or what a running handler for anything received.
pub unsafe fn from_token(thrown: *mut c_void) -> Option<Exception> {
    // This comes first, since a made-up token cannot be read.
    if let Some(foreign) = from_made_up_token(thrown) {
        return Some(foreign);
    }
    // A tagged pointer is never aligned.
    if let Some(header) = NonNull::new(thrown).filter(|address| address.cast::<u64>().is_aligned())
        // SAFETY: objects and exceptions both start with a word.
        && TOKEN_CLASSES.iter().any(|class| class == unsafe { header.cast::<u64>().read() })
    {
        // SAFETY: it is a token, whose handler is still running.
        return Some(unsafe { Exception::from_header(header.cast()) });
    }
    None
}

/// In Objective-C++ the handler's value comes from `__cxa_begin_catch`, and for a foreign exception
/// each library makes up its own.
fn from_made_up_token(thrown: *mut c_void) -> Option<Exception> {
    let library = Library::known()?;
    let foreign = innermost_caught_by(library).filter(|&caught| Record::of(caught).is_none())?;
    let is_made_up = match library.flavor {
        Flavor::Gnu => thrown.is_null(),
        Flavor::Llvm => thrown == foreign.header().as_ptr().wrapping_add(1).cast(),
    };
    is_made_up.then_some(foreign)
}

/// Can run user code.
pub fn box_class(exception: Exception) -> Option<ClassRef> {
    BOX_CLASS_FINDER.get()?(exception.class())
}

/// Gives `exception` to a new instance of `class`.
pub fn put_in_box(exception: Exception, class: ClassRef) -> Id {
    if let Some(record) = Record::of(exception) {
        record.enter_box();
    }
    // SAFETY: the hook promises a class with that method.
    unsafe { dispatch::send_with(class.as_object(), known::BOX_FOREIGN_EXCEPTION, exception) }
}

/// If `object` is a box, throws what is in it.
pub fn rethrow_if_box(object: Object) {
    let can_rethrow = |class| dispatch::responds(class, known::RETHROW);
    if BOX_CLASS_FINDER.get().is_some() && object.try_class().is_some_and(can_rethrow) {
        // SAFETY: `-rethrow` takes no arguments.
        unsafe { dispatch::send::<()>(object, known::RETHROW) }
    }
}
