//! The classes of blocks, and stand-ins for those whose symbols another library has taken.
//!
//! Debian's Foundation exports an 8-byte `_NSConcreteStackBlock`, and other blocks runtimes export
//! zeroed arrays. Such a symbol is never written to, nor read past its first word, and a private class
//! stands in for it. `clang-fixtures/foundation/debian-counts.sh` pins this against the real library.

use crate::model::ClassRef;
use crate::model::class::{OwnClass, RawClass};
use crate::sys::cold_path;
use crate::sys::debugger::describe;
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// A class that compiled blocks point to.
pub struct BlockClass {
    exported: &'static OwnClass,
    metaclass: &'static OwnClass,
    stand_in: &'static OwnClass,
}

macro_rules! block_class {
    ($constant:ident, $symbol:ident $(, $metaclass_symbol:literal)?) => {
        pub static $constant: BlockClass = {
            #[unsafe(no_mangle)]
            static $symbol: OwnClass = OwnClass::new(&raw const METACLASS);
            static STAND_IN: OwnClass = OwnClass::new(&raw const METACLASS);
            $(#[unsafe(export_name = $metaclass_symbol)])?
            static METACLASS: OwnClass = OwnClass::new(ptr::null());
            BlockClass { exported: &$symbol, metaclass: &METACLASS, stand_in: &STAND_IN }
        };
    };
}

// With its metaclass, `packaging/startup/foundation-start.c` defines this one ahead of the Foundation.
block_class!(STACK, _NSConcreteStackBlock, "_OBJC_METACLASS__NSConcreteStackBlock");
block_class!(HEAP, _NSConcreteMallocBlock);
block_class!(GLOBAL, _NSConcreteGlobalBlock);
// These two belong to garbage collection; no block is ever given them.
block_class!(AUTO, _NSConcreteAutoBlock);
block_class!(FINALIZING, _NSConcreteFinalizingBlock);

impl BlockClass {
    #[inline(always)]
    fn is_ours(&self) -> bool {
        // SAFETY: whoever defines the symbol gives it at least one word.
        let first_word = unsafe { &*self.exported.class().as_ptr().cast::<AtomicPtr<RawClass>>() };
        first_word.load(Relaxed) == self.metaclass.class().as_ptr()
    }

    #[inline(always)]
    pub fn class(&self) -> ClassRef {
        if self.is_ours() { self.exported.class() } else { self.stand_in.class() }
    }
}

/// The exported stack and global block classes, each only if another library defines it.
static INTERPOSED: [AtomicPtr<RawClass>; 2] = [const { AtomicPtr::new(null_mut()) }; 2];

describe!(block_classes { ; interposed: INTERPOSED });

/// Called once, while the runtime starts.
pub fn find_interposed() {
    for (cell, class) in INTERPOSED.iter().zip([&STACK, &GLOBAL]) {
        if !class.is_ours() {
            cell.store(class.exported.class().as_ptr(), Relaxed);
        }
    }
}

/// For a symbol that has turned out to be a real class, which then needs no stand-in.
pub fn forget_interposed(class: ClassRef) {
    INTERPOSED
        .iter()
        .filter(|cell| cell.load(Relaxed) == class.as_ptr())
        .for_each(|cell| cell.store(null_mut(), Relaxed));
}

/// Which of the stack, heap and global block classes has `class` as its exported symbol, whoever defines that.
pub fn exported_as(class: ClassRef) -> Option<&'static BlockClass> {
    [&STACK, &HEAP, &GLOBAL].into_iter().find(|it| it.exported.class() == class)
}

/// Another library's `_NSConcreteStackBlock`, or null.
#[inline(always)]
pub fn interposed() -> *mut RawClass {
    // ORDERING: set before any class is registered.
    INTERPOSED[0].load(Relaxed)
}

/// Whether `isa` is another library's `_NSConcreteStackBlock`, the only one too short to hold flags.
#[inline(always)]
pub fn is_interposed(isa: ClassRef) -> bool {
    let is_interposed = isa.as_ptr() == interposed();
    if is_interposed {
        cold_path();
    }
    is_interposed
}

/// The class that stands for `isa`.
#[inline(always)]
pub fn real_class(isa: ClassRef) -> ClassRef {
    if is_interposed(isa) {
        STACK.stand_in.class()
    } else if isa.as_ptr() == INTERPOSED[1].load(Relaxed) {
        cold_path();
        GLOBAL.stand_in.class()
    } else {
        isa
    }
}
