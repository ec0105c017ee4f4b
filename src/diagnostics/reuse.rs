//! Delays the reuse of small objects' memory. A pointer that is left over from one object would otherwise
//! keep the next one at its address from being reported as lost.

use crate::memory::allocation;
use crate::memory::heap::Slot;
use std::ffi::c_void;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::{AcqRel, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

const LARGEST: usize = 512;

pub static WAITING: [AtomicPtr<c_void>; 8192] = [const { AtomicPtr::new(null_mut()) }; _];
/// ORDERING: two threads that take the same place only shorten one delay.
static NEXT: AtomicUsize = AtomicUsize::new(0);

/// Returns false if the caller should free the memory after all.
///
/// # Safety
/// `memory` is being freed.
pub unsafe fn delay(memory: NonNull<c_void>) -> bool {
    let is_small = Slot::at(memory.as_ptr()).is_some_and(|slot| slot.capacity() <= LARGEST);
    if is_small {
        let place = NEXT.load(Relaxed);
        NEXT.store((place + 1) % WAITING.len(), Relaxed);
        // ORDERING: each swap hands the memory that it leaves to the next.
        if let Some(oldest) = NonNull::new(WAITING[place].swap(memory.as_ptr(), AcqRel)) {
            // SAFETY: it was adopted, and has just left the only list of it.
            unsafe { allocation::give_back(oldest) };
        }
    }
    is_small
}
