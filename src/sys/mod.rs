//! What the runtime needs from the system: locks, thread state, fork, images and fatal errors.

pub mod address_map;
pub mod alias;
pub mod allocator;
pub mod checkers;
pub mod fork;
pub mod image;
pub mod lock;
pub mod report;
pub mod side_table;
pub mod text;
pub mod thread;
pub mod tsan;
pub mod valgrind;
mod weak_import;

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
