//! Releases what a thread still holds when it ends.

use super::{heap, pool, weak_cache};
use crate::model::Runtime;
use crate::model::runtime::Guarded;
use crate::sys::fatal;
use crate::sys::thread::{self, Stage};
use std::ffi::c_void;

/// Made on first use, so that a program that never allocates an object gives up no key.
static KEY: Guarded<Option<libc::pthread_key_t>> = Guarded::new(None);

/// Has [`clean_up`] run when this thread ends. It may be armed again by another library's
/// destructor, and then runs again.
#[cold]
pub fn arm() {
    let key = *KEY.get_mut(&mut Runtime::lock()).get_or_insert_with(|| {
        let mut key = 0;
        // SAFETY: `key` is writable.
        if unsafe { libc::pthread_key_create(&mut key, Some(clean_up)) } != 0 {
            fatal!("the process has used up its thread-specific keys");
        }
        key
    });
    // SAFETY: the key exists. Any value but null makes its destructor run.
    unsafe { libc::pthread_setspecific(key, std::ptr::dangling()) };
    let stage = &thread::current().stage;
    if stage.get() == Stage::Fresh {
        stage.set(Stage::Running);
        heap::start_recycling();
    }
}

extern "C" fn clean_up(_: *mut c_void) {
    thread::current().stage.set(Stage::Exiting);
    pool::drain_at_exit();
    weak_cache::clear();
    heap::stop_recycling();
}
