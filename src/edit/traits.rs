//! Works out which methods the runtime may skip for a class, and which it must remember to call.

use crate::dispatch::{cache, lookup};
use crate::model::known::{self, KnownSet};
use crate::model::{ClassRef, Flags, Runtime, Sel, pool_owner};
use crate::sys::Text;
use std::ptr;
use std::sync::atomic::Ordering::Release;

fn own_selectors(runtime: &Runtime, class: ClassRef) -> KnownSet {
    class.state(runtime).methods.known
}

/// Whether a new method of this name can change any flags.
pub fn depend_on(canonical: Sel) -> bool {
    let mut set = KnownSet::default();
    set.insert(canonical);
    set != KnownSet::default() && ![known::LOAD, known::INITIALIZE, known::DEALLOC].contains(&canonical)
}

/// Recomputes one class's flags. Its superclass's are up to date.
pub fn compute(runtime: &mut Runtime, class: ClassRef) {
    let own = own_selectors(runtime, class);
    let inherited = class.superclass().map_or_else(|| root_defaults(class), ClassRef::flags);
    let metaclass = if class.is(Flags::META) { class } else { class.metaclass() };
    // A Foundation that keeps its own pools also allocates and counts its objects, marker or not.
    let is_foundations_root = pool_owner::delegate().is_some() && class.name() == Text::new(c"NSObject");
    let counts_plainly = own.contains(known::COUNTING_MARKER) && !is_foundations_root;
    // This marker vouches only for the code that the class came with. The other stays in force,
    // since a marked `-retain` may itself call `objc_retain`.
    let is_marked = own_selectors(runtime, metaclass).contains(known::ALLOCATION_MARKER);
    let allocates_plainly = |selector| is_marked && !class.state(runtime).methods.is_displaced(selector);
    let overrides = [
        (Flags::CUSTOM_RETAIN, known::RETAIN, counts_plainly),
        (Flags::CUSTOM_RELEASE, known::RELEASE, counts_plainly),
        (Flags::CUSTOM_AUTORELEASE, known::AUTORELEASE, counts_plainly),
        (Flags::CUSTOM_ALLOC, known::ALLOC, allocates_plainly(known::ALLOC)),
        (Flags::CUSTOM_ALLOC_WITH_ZONE, known::ALLOC_WITH_ZONE, allocates_plainly(known::ALLOC_WITH_ZONE)),
        (Flags::CUSTOM_INIT, known::INIT, allocates_plainly(known::INIT)),
        (Flags::HAS_CXX_CONSTRUCT, known::CXX_CONSTRUCT, false),
        (Flags::HAS_CXX_DESTRUCT, known::CXX_DESTRUCT, false),
    ];
    let record = class.record();
    for (cell, selector) in [(&record.cxx_construct, known::CXX_CONSTRUCT), (&record.cxx_destruct, known::CXX_DESTRUCT)]
    {
        if own.contains(selector) {
            let method = class.state_mut(runtime).methods.find(selector);
            // ORDERING: Release pairs with the load in `memory::instance`.
            cell.store(method.map_or(ptr::null(), ptr::from_ref).cast_mut(), Release);
        }
    }
    let apply = |flags: Flags, &(flag, selector, is_plain): &(Flags, Sel, bool)| {
        flags.with(flag, if own.contains(selector) { !is_plain } else { inherited.any(flag) })
    };
    class.update_flags(|flags| overrides.iter().fold(flags, apply));
    if cache::entry(class, known::AUTORELEASE).is_some() {
        lookup::refill(runtime, class, known::AUTORELEASE);
    }
    if class.name() == Text::new(pool_owner::CLASS_NAME) && !class.is(Flags::META | Flags::HIDDEN | Flags::DISPOSABLE) {
        let had_delegate = pool_owner::delegate().is_some();
        choose_pool_owner(class, own, own_selectors(runtime, metaclass));
        if let Some(root) = class.superclass().filter(|_| !had_delegate && pool_owner::delegate().is_some()) {
            refresh(runtime, root);
        }
    }
}

/// Foundation's zombies have no counting methods, and report those messages when they are forwarded.
fn root_defaults(root: ClassRef) -> Flags {
    let is_zombie = root.name() == Text::new(c"NSZombie");
    Flags::NONE.with(Flags::CUSTOM_RETAIN | Flags::CUSTOM_RELEASE | Flags::CUSTOM_AUTORELEASE, is_zombie)
}

fn choose_pool_owner(class: ClassRef, instance_side: KnownSet, class_side: KnownSet) {
    let keeps_own_pools = !instance_side.contains(known::POOL_MARKER) && class_side.contains(known::ADD_OBJECT);
    let wraps_ours = instance_side.contains(known::POOL_MARKER) && !instance_side.contains(known::POOL_WARNING_MARKER);
    pool_owner::set(keeps_own_pools.then_some(class), keeps_own_pools || wraps_ours);
}

/// Recomputes the flags of a class or metaclass, its other half, and everything below them.
pub fn refresh(runtime: &mut Runtime, class: ClassRef) {
    let class = class.record().instance_class;
    for top in [class, class.metaclass()] {
        top.walk_tree(runtime, |runtime, class| {
            compute(runtime, class);
            true
        });
    }
}
