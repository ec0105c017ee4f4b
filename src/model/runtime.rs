//! The runtime lock, which guards everything about classes and protocols that can change.

use crate::sys::lock::{Mutex, MutexGuard, Rank};
use std::cell::UnsafeCell;

pub static RUNTIME_LOCK: Mutex<()> = Mutex::new(Rank::Runtime, ());

/// Proof that this thread holds the runtime lock. No user code may run while one exists.
pub struct Runtime {
    _guard: MutexGuard<'static, ()>,
}

impl Runtime {
    pub fn lock() -> Self {
        Self { _guard: RUNTIME_LOCK.lock() }
    }
}

/// Data that belongs to the runtime lock but lives beside what it describes.
#[derive(Default)]
#[repr(transparent)]
pub struct Guarded<T>(UnsafeCell<T>);

// SAFETY: every access borrows the one `Runtime`, with the same mutability.
unsafe impl<T: Send> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub const fn new(data: T) -> Self {
        Self(UnsafeCell::new(data))
    }

    pub fn get<'a>(&'a self, _runtime: &'a Runtime) -> &'a T {
        // SAFETY: while the `Runtime` is shared, `get_mut` cannot be called.
        unsafe { &*self.0.get() }
    }

    #[allow(clippy::mut_from_ref, reason = "the result borrows the `Runtime` uniquely")]
    pub fn get_mut<'a>(&'a self, _runtime: &'a mut Runtime) -> &'a mut T {
        // SAFETY: the only `Runtime` is borrowed uniquely for as long as the result.
        unsafe { &mut *self.0.get() }
    }
}
