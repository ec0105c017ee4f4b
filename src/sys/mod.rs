//! What the runtime needs from the system: locks, thread state, fork, images and fatal errors.

pub mod address_map;
pub mod allocator;
pub mod atomic;
pub mod checkers;
pub mod debugger;
pub mod fork;
pub mod image;
pub mod lock;
pub mod pages;
pub mod per_thread;
pub mod report;
pub mod scratch_heap;
pub mod side_table;
pub mod text;
pub mod thread;
pub mod thread_exit;
pub mod tsan;
pub mod weak_import;

pub(crate) use report::{fatal, warning};
pub use text::Text;

/// A hash map that a `static` can hold. Keys are addresses and the program's own names.
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;

pub const fn new_map<K, V>() -> Map<K, V> {
    Map::with_hasher(foldhash::fast::FixedState::with_seed(0))
}

#[inline(always)]
pub fn hash_of(key: impl std::hash::Hash) -> u32 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::with_seed(0), key) as u32
}

/// Marks its caller's branch as rare. `std::hint` has this only from Rust 1.95.
#[cold]
#[inline]
pub fn cold_path() {}

/// Has the compiler lay the code out so that true takes no branch.
#[inline(always)]
pub fn likely(condition: bool) -> bool {
    if !condition {
        cold_path();
    }
    condition
}

/// Runs a closure when dropped, also when an exception or a thread's exit unwinds the frame.
pub struct Finally<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for Finally<F> {
    #[inline]
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Puts `errno` back when dropped: starting, a send, a retain or a free must not change it.
pub fn keep_errno() -> impl Drop {
    // SAFETY: it is this thread's, and the guard stays on this thread.
    let (errno, value) = unsafe { (libc::__errno_location(), *libc::__errno_location()) };
    // SAFETY: as above.
    Finally(move || unsafe { errno.write(value) })
}

/// An environment variable, unless it is empty or the program has privileges that its user lacks.
pub fn setting(name: &std::ffi::CStr) -> Option<Text<'static>> {
    unsafe extern "C" {
        safe fn secure_getenv(name: Text<'_>) -> Option<Text<'static>>;
    }
    secure_getenv(Text::new(name)).filter(|value| value.first_byte() != 0)
}
