//! Releases what a thread still holds when it ends.

use super::per_thread;
use super::thread::{self, Stage};
use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

type Destructor = unsafe extern "C" fn(*mut c_void);

struct Handler {
    /// None if the process had used up its keys when the runtime was loaded.
    key: Option<libc::pthread_key_t>,
    release_objects: fn(),
}

static HANDLER: OnceLock<Handler> = OnceLock::new();

/// Takes the key at once, before the program can use them all.
pub fn start(release_objects: fn()) {
    let mut key = 0;
    // SAFETY: `key` is writable.
    let is_made = unsafe { libc::pthread_key_create(&mut key, Some(clean_up)) } == 0;
    HANDLER.get_or_init(|| Handler { key: is_made.then_some(key), release_objects });
}

/// Has [`clean_up`] run when this thread ends, and returns whether it will. Another library's
/// destructor may lead here again, and it then runs again.
#[cold]
pub fn arm() -> bool {
    // A model's threads end unseen, since they share one system thread.
    let Some(handler) = HANDLER.get().filter(|_| !cfg!(feature = "loom")) else { return false };
    let stage = &thread::current().stage;
    let is_armed = stage.get() == Stage::Running
        || match handler.key {
            // SAFETY: the key exists. Any value but null makes its destructor run.
            Some(key) => unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) == 0 },
            None => arm_without_a_key(),
        };
    if is_armed && stage.get() == Stage::Fresh {
        stage.set(Stage::Running);
    }
    is_armed
}

/// `exit` runs the main thread's list, where a key's destructor would not run, so that thread is left out.
fn arm_without_a_key() -> bool {
    // SAFETY: `clean_up` takes any argument, and this library is never unloaded.
    unsafe {
        libc::gettid() == libc::getpid()
            || run_at_thread_end(clean_up, std::ptr::null_mut(), (&raw const HANDLER).addr())
    }
}

/// Adds to the thread's list of C++ `thread_local` destructors. The image at `in_image` stays loaded
/// until that has run. Takes the dynamic loader's main lock.
///
/// # Safety
/// `run` can be called with `argument` whenever the thread ends.
pub unsafe fn run_at_thread_end(run: Destructor, argument: *mut c_void, in_image: usize) -> bool {
    unsafe extern "C" {
        fn __cxa_thread_atexit_impl(run: Destructor, argument: *mut c_void, in_image: usize) -> c_int;
    }
    // SAFETY: the caller's promise. glibc only compares the address.
    unsafe { __cxa_thread_atexit_impl(run, argument, in_image) == 0 }
}

extern "C" fn clean_up(_: *mut c_void) {
    thread::current().stage.set(Stage::Exiting);
    HANDLER.get().into_iter().for_each(|handler| (handler.release_objects)());
    per_thread::drop_all();
}
