//! Thread state that few threads need, which therefore takes no thread-local storage.
//!
//! A thread has at most one value of each type. It is made on first use and dropped at the thread's end.

use super::{thread, thread_exit};
use std::any::Any;
use std::rc::Rc;

struct Entry {
    value: Rc<dyn Any>,
    next: *mut Entry,
}

/// This thread's `T`, if it has one.
pub fn existing<T: 'static>() -> Option<Rc<T>> {
    // SAFETY: each link is null or an entry that `get` made on this thread.
    let follow = |link: *mut Entry| unsafe { link.as_ref() };
    let mut entries = std::iter::successors(follow(thread::current().rare.get().cast()), |entry| follow(entry.next));
    entries.find(|entry| entry.value.is::<T>())?.value.clone().downcast().ok()
}

pub fn get<T: Default + 'static>() -> Rc<T> {
    existing().unwrap_or_else(|| {
        thread_exit::arm();
        let (value, first) = (Rc::new(T::default()), &thread::current().rare);
        first.set(Box::into_raw(Box::new(Entry { value: value.clone(), next: first.get().cast() })).cast());
        value
    })
}

pub(super) fn drop_all() {
    let mut next = thread::current().rare.take().cast::<Entry>();
    while !next.is_null() {
        // SAFETY: `get` boxed it, and the thread's list no longer has it.
        next = unsafe { Box::from_raw(next) }.next;
    }
}
