//! Atomics with the usual layout, since the runtime puts them in statics and in C's memory.
//!
//! Outside a model they are ordinary. During one the memory keeps its starting value, and a loom
//! atomic holds the difference, so every execution starts from the same state.

use crate::model;
use std::sync::atomic::{self, Ordering};

pub fn fence(order: Ordering) {
    if model::is_running() { loom::sync::atomic::fence(order) } else { atomic::fence(order) }
}

macro_rules! atomics {
    ($($name:ident $(<$pointee:ident>)?: $type:ty;)*) => {$(
        #[repr(transparent)]
        pub struct $name$(<$pointee>)?(atomic::$name$(<$pointee>)?);

        impl$(<$pointee>)? Default for $name$(<$pointee>)? {
            fn default() -> Self {
                Self(Default::default())
            }
        }

        impl$(<$pointee>)? From<$type> for $name$(<$pointee>)? {
            fn from(value: $type) -> Self {
                Self::new(value)
            }
        }

        impl$(<$pointee>)? $name$(<$pointee>)? {
            pub const fn new(value: $type) -> Self {
                Self(atomic::$name::new(value))
            }

            pub const fn as_ptr(&self) -> *mut $type {
                self.0.as_ptr()
            }

            pub fn into_inner(self) -> $type {
                self.0.into_inner()
            }

            fn word(&self) -> Option<model::Word> {
                model::Word::at(self.as_ptr().addr(), || self.0.load(Ordering::Relaxed) as u64)
            }

            pub fn load(&self, order: Ordering) -> $type {
                self.word().map_or_else(|| self.0.load(order), |word| word.load(order) as $type)
            }

            pub fn store(&self, value: $type, order: Ordering) {
                self.word().map_or_else(|| self.0.store(value, order), |word| word.store(value as u64, order));
            }

            pub fn swap(&self, value: $type, order: Ordering) -> $type {
                self.word().map_or_else(|| self.0.swap(value, order), |word| word.swap(value as u64, order) as $type)
            }

            pub fn compare_exchange(&self, old: $type, new: $type, success: Ordering, failure: Ordering) -> Result<$type, $type> {
                let Some(word) = self.word() else { return self.0.compare_exchange(old, new, success, failure) };
                word.compare_exchange(old as u64, new as u64, success, failure).map(|_| old).map_err(|found| found as $type)
            }

            pub fn compare_exchange_weak(&self, old: $type, new: $type, success: Ordering, failure: Ordering) -> Result<$type, $type> {
                self.compare_exchange(old, new, success, failure)
            }

            pub fn fetch_update(
                &self,
                success: Ordering,
                failure: Ordering,
                mut update: impl FnMut($type) -> Option<$type>,
            ) -> Result<$type, $type> {
                let mut old = self.load(failure);
                while let Some(new) = update(old) {
                    match self.compare_exchange(old, new, success, failure) {
                        Ok(_) => return Ok(old),
                        Err(found) => old = found,
                    }
                }
                Err(old)
            }
        }
    )*};
}

macro_rules! arithmetic {
    ($($name:ident: $type:ty;)*) => {
        atomics!($($name: $type;)*);
        $(impl $name {
            pub fn fetch_add(&self, amount: $type, order: Ordering) -> $type {
                self.word().map_or_else(|| self.0.fetch_add(amount, order), |word| word.add(amount as u64, order) as $type)
            }

            pub fn fetch_sub(&self, amount: $type, order: Ordering) -> $type {
                self.fetch_add(amount.wrapping_neg(), order)
            }

            pub fn fetch_or(&self, bits: $type, order: Ordering) -> $type {
                self.fetch_update(order, Ordering::Relaxed, |old| Some(old | bits)).unwrap_or_else(|old| old)
            }

            pub fn fetch_and(&self, bits: $type, order: Ordering) -> $type {
                self.fetch_update(order, Ordering::Relaxed, |old| Some(old & bits)).unwrap_or_else(|old| old)
            }
        })*
    };
}

atomics! {
    AtomicPtr<T>: *mut T;
}

arithmetic! {
    AtomicIsize: isize;
    AtomicUsize: usize;
    AtomicU32: u32;
    AtomicU64: u64;
}
