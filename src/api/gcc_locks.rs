//! The mutexes and condition variables of GCC's runtime, on POSIX threads. They are the
//! program's own locks, so they have no place in the runtime's order.

use super::gcc_threads::{objc_thread_id, status};
use crate::sys::Finally;
use std::cell::UnsafeCell;
use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, AtomicPtr, Ordering::Relaxed};

const MISUSE: c_int = -1;

// It is a cancellation point, and the `libc` crate does not let it unwind.
unsafe extern "C-unwind" {
    fn pthread_cond_wait(condition: *mut libc::pthread_cond_t, mutex: *mut libc::pthread_mutex_t) -> c_int;
}

/// `struct objc_mutex`.
// ORDERING: `backend` orders the writes, and only the owner can find its own id in `owner`.
#[repr(C)]
pub struct Mutex {
    owner: AtomicPtr<c_void>,
    depth: AtomicI32,
    backend: Box<UnsafeCell<libc::pthread_mutex_t>>,
}

impl Mutex {
    /// How many times this thread has locked it.
    fn my_depth(&self) -> c_int {
        if self.owner.load(Relaxed) == objc_thread_id() { self.depth.load(Relaxed) } else { 0 }
    }

    fn set_my_depth(&self, depth: c_int) -> c_int {
        self.owner.store(if depth == 0 { ptr::null_mut() } else { objc_thread_id() }, Relaxed);
        self.depth.store(depth, Relaxed);
        depth
    }

    fn lock_with(&self, lock: unsafe extern "C" fn(*mut libc::pthread_mutex_t) -> c_int) -> c_int {
        let depth = self.my_depth();
        // SAFETY: the backend is initialised, and this thread does not hold it.
        if depth == 0 && unsafe { lock(self.backend.get()) } != 0 { -1 } else { self.set_my_depth(depth + 1) }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_mutex_allocate() -> Box<Mutex> {
    let backend = Box::new(UnsafeCell::new(libc::PTHREAD_MUTEX_INITIALIZER));
    Box::new(Mutex { owner: AtomicPtr::default(), depth: AtomicI32::new(0), backend })
}

/// # Safety
/// The mutex is null or allocated, and no thread will lock it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_mutex_deallocate(mutex: *mut Mutex) -> c_int {
    // SAFETY: the caller's promise. Once this thread has the lock, no other uses the mutex.
    unsafe {
        let depth = objc_mutex_lock(mutex.as_ref());
        if depth > 0 {
            libc::pthread_mutex_unlock(Box::from_raw(mutex).backend.get());
        }
        depth
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_mutex_lock(mutex: Option<&Mutex>) -> c_int {
    mutex.map_or(MISUSE, |mutex| mutex.lock_with(libc::pthread_mutex_lock))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_mutex_trylock(mutex: Option<&Mutex>) -> c_int {
    mutex.map_or(MISUSE, |mutex| mutex.lock_with(libc::pthread_mutex_trylock))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_mutex_unlock(mutex: Option<&Mutex>) -> c_int {
    let Some(mutex) = mutex.filter(|mutex| mutex.my_depth() > 0) else { return MISUSE };
    let depth = mutex.set_my_depth(mutex.my_depth() - 1);
    if depth == 0 {
        // SAFETY: this thread holds the backend.
        unsafe { libc::pthread_mutex_unlock(mutex.backend.get()) };
    }
    depth
}

/// `struct objc_condition`.
#[repr(C)]
pub struct Condition {
    backend: Box<UnsafeCell<libc::pthread_cond_t>>,
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_condition_allocate() -> Box<Condition> {
    Box::new(Condition { backend: Box::new(UnsafeCell::new(libc::PTHREAD_COND_INITIALIZER)) })
}

/// # Safety
/// The condition is null or allocated, and no thread will use it again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn objc_condition_deallocate(condition: *mut Condition) -> c_int {
    // SAFETY: the caller's promise. `pthread_cond_destroy` waits until those woken have let go.
    unsafe {
        if objc_condition_broadcast(condition.as_ref()) != 0 {
            return MISUSE;
        }
        status(libc::pthread_cond_destroy(Box::from_raw(condition).backend.get()))
    }
}

#[unsafe(no_mangle)]
pub extern "C-unwind" fn objc_condition_wait(condition: Option<&Condition>, mutex: Option<&Mutex>) -> c_int {
    let (Some(condition), Some(mutex)) = (condition, mutex.filter(|mutex| mutex.my_depth() == 1)) else {
        return MISUSE;
    };
    mutex.set_my_depth(0);
    // A cancelled wait also ends with the backend held.
    let _mine_again = Finally(|| _ = mutex.set_my_depth(1));
    // SAFETY: both are initialised, and this thread holds the mutex.
    status(unsafe { pthread_cond_wait(condition.backend.get(), mutex.backend.get()) })
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_condition_signal(condition: Option<&Condition>) -> c_int {
    // SAFETY: the backend is initialised.
    condition.map_or(MISUSE, |condition| status(unsafe { libc::pthread_cond_signal(condition.backend.get()) }))
}

#[unsafe(no_mangle)]
pub extern "C" fn objc_condition_broadcast(condition: Option<&Condition>) -> c_int {
    // SAFETY: the backend is initialised.
    condition.map_or(MISUSE, |condition| status(unsafe { libc::pthread_cond_broadcast(condition.backend.get()) }))
}
