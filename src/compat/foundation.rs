//! GNUstep's Foundation: its autorelease pools, its zombies and its last releases.
//! `clang-fixtures/foundation/` pins them against the real library.

use super::block_classes;
use crate::model::class::RawClass;
use crate::model::known::{self, KnownSet};
use crate::model::{ClassRef, Counting, Flags, Sel};
use crate::sys::debugger::describe;
use crate::sys::{Text, fatal, image};
use std::ffi::CStr;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::Relaxed};

/// The methods by which its classes are recognised.
pub const TELLTALE_METHODS: [Sel; 4] =
    [known::POOL_MARKER, known::POOL_WARNING_MARKER, known::ADD_OBJECT, known::LOG_ZOMBIE];

// ORDERING: both are set while the Foundation loads, before it can be used.
static OWN_POOLS: AtomicPtr<RawClass> = AtomicPtr::new(null_mut());
static IS_LOADED: AtomicBool = AtomicBool::new(false);

describe!(foundation { ; own_pools: OWN_POOLS });

/// The pool class of a Foundation that keeps its own pools, as Debian's does. The runtime then uses those too.
#[inline(always)]
pub fn own_pools() -> Option<ClassRef> {
    // SAFETY: `note_class` stores a class or null.
    unsafe { ClassRef::from_ptr(OWN_POOLS.load(Relaxed)) }
}

/// A Foundation decides for itself what to say about a missing pool.
pub fn is_loaded() -> bool {
    IS_LOADED.load(Relaxed)
}

/// Called whenever a class has been installed, or has gained one of the [`TELLTALE_METHODS`].
pub fn note_class(class: ClassRef, instance_methods: KnownSet, class_methods: KnownSet) {
    if class.name() != Text::new(c"NSAutoreleasePool") || class.is(Flags::META | Flags::HIDDEN | Flags::DISPOSABLE) {
        return;
    }
    let wraps_the_runtimes = instance_methods.contains(known::POOL_MARKER);
    let keeps_its_own = !wraps_the_runtimes && class_methods.contains(known::ADD_OBJECT);
    let is_ours = instance_methods.contains(known::POOL_WARNING_MARKER);
    OWN_POOLS.store(if keeps_its_own { class.as_ptr() } else { null_mut() }, Relaxed);
    IS_LOADED.store(keeps_its_own || wraps_the_runtimes && !is_ours, Relaxed);
}

/// Its zombies have no counting methods, but must be sent those messages, which they report as
/// they are forwarded.
pub fn is_zombie_class(root: ClassRef, instance_methods: KnownSet) -> bool {
    instance_methods.contains(known::LOG_ZOMBIE) && root.name() == Text::new(c"NSZombie")
}

// ORDERING: set before the code that needs it has been loaded.
static ROOTS_WITH_SEEN_RELEASES: [AtomicPtr<RawClass>; 2] = [const { AtomicPtr::new(null_mut()) }; 2];

/// The classes that allocate and count the Foundation's objects.
pub const ROOTS: [&CStr; 2] = [c"NSObject", c"NSProxy"];

/// The `-release` of `root`, which is at `index` in [`ROOTS`], is now the one in `memory::foundation_count`.
pub fn note_releases_are_seen(index: usize, root: ClassRef) {
    ROOTS_WITH_SEEN_RELEASES[index].store(root.as_ptr(), Relaxed);
}

/// Whether the class's root has that method.
pub fn root_releases_are_seen(class: ClassRef) -> bool {
    let roots = ROOTS_WITH_SEEN_RELEASES.each_ref().map(|root| root.load(Relaxed));
    roots != [null_mut(); 2] && class.ancestry().last().is_some_and(|root| roots.contains(&root.as_ptr()))
}

/// Whether the class inherits that method, and does not override it.
pub fn releases_are_seen(class: ClassRef) -> bool {
    class.flags().counting() == Counting::Marked && root_releases_are_seen(class)
}

pub const HOW_TO_EXPORT: &str = "a version script must leave _Block_*, _NSConcreteStackBlock, \
    NSDecrementExtraRefCountWasZero and __objc_ivar_offset_value_* global";

/// Called for a class that was never registered. A library that hides the start-up object's names
/// works until it uses a stack block as an object, and nothing shows beforehand that it will.
pub fn stop_if_hidden_block_class(class: ClassRef) {
    // ORDERING: the linker wrote this word.
    if class.raw().isa.load(Relaxed) == block_classes::STACK.class().metaclass().as_ptr() {
        fatal!("{} does not export _NSConcreteStackBlock: {HOW_TO_EXPORT}", image::describe(class.address()));
    }
}

/// Debian's Foundation gives an object this class in place of freeing it.
pub fn is_zombie(class: ClassRef) -> bool {
    own_pools().is_some() && class.is_registered() && class.name() == Text::new(c"NSZombie")
}
