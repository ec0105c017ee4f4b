//! ObjFW's framework. `clang-fixtures/abis/objfw-*` pin what it needs.
//!
//! It defines the three `_NSConcrete*Block` symbols as classes below its `OFBlock`, and the `_Block_`
//! functions too. Whichever library the dynamic linker searches first supplies them all. If that is
//! the framework, blocks are ordinary objects of its classes. If it is the runtime, the framework's
//! list of classes holds the runtime's, and `edit::adoption` puts those below `OFBlock`.

use super::block_classes;
use crate::model::object::{TAG_MASK, register_tagged_class};
use crate::model::{ClassRef, Id, Object, registry};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

// ORDERING: all three are set while the framework loads, before it can be used.
static COPIES_ITS_BLOCKS: AtomicBool = AtomicBool::new(false);
static LOST_ITS_BLOCK_CLASSES: AtomicBool = AtomicBool::new(false);
static SECRET: AtomicUsize = AtomicUsize::new(0);

/// What the framework writes in the fourth word of its block classes.
const CLASS_VERSION: usize = 8;

/// Its programs may autorelease with no pool in place.
pub fn is_loaded() -> bool {
    registry::class_named(c"OFObject").is_some()
}

/// Called for each class that a source file lists. False if the file is not to load it.
pub fn note_listed_class(class: ClassRef) -> bool {
    let Some(block_class) = block_classes::exported_as(class) else { return true };
    if block_class.class() == class {
        LOST_ITS_BLOCK_CLASSES.store(true, Relaxed);
        return false;
    }
    // Compilers leave this word zero, which marks a class as not yet registered.
    for half in [class, class.metaclass()] {
        let _ = half.raw().cache.compare_exchange(
            ptr::without_provenance_mut(CLASS_VERSION),
            ptr::null_mut(),
            Relaxed,
            Relaxed,
        );
    }
    if block_classes::is_interposed(class) {
        COPIES_ITS_BLOCKS.store(true, Relaxed);
    }
    block_classes::forget_interposed(class);
    true
}

/// Whether a block is copied by sending it `-copy`.
#[inline(always)]
pub fn copies_its_blocks() -> bool {
    COPIES_ITS_BLOCKS.load(Relaxed)
}

pub fn lost_its_block_classes() -> bool {
    LOST_ITS_BLOCK_CLASSES.load(Relaxed)
}

/// Its runtime leaves a tagged pointer this many bits fewer than a word for the value.
const VALUE_SHIFT: u32 = 4;

/// Gives `class` a tag that is free. clang's short string literals have tag 4, so that goes last.
pub fn claim_tag(class: ClassRef) -> Option<usize> {
    [1, 2, 3, 5, 6, 7, 4].into_iter().find(|&tag| register_tagged_class(tag, class))
}

/// Tagged pointers that were made before this no longer give their values.
pub fn set_secret(secret: usize) {
    SECRET.store(secret >> VALUE_SHIFT, Relaxed);
}

/// None if the tag or the value is out of range.
pub fn tagged_pointer(tag: usize, value: usize) -> Id {
    let fits = (1..=TAG_MASK).contains(&tag) && value <= usize::MAX >> VALUE_SHIFT;
    let bits = (value ^ SECRET.load(Relaxed)) << VALUE_SHIFT | tag;
    // SAFETY: a tagged pointer is never followed.
    fits.then(|| unsafe { Object::from_ptr(ptr::without_provenance_mut(bits)) })?
}

pub fn tagged_value(object: Object) -> usize {
    object.address() >> VALUE_SHIFT ^ SECRET.load(Relaxed)
}
