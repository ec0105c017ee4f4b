//! Works out which methods the runtime may skip for a class, and which it must remember to call.

use crate::compat::dialect::Behaviour;
use crate::compat::foundation;
use crate::dispatch::{cache, lookup};
use crate::model::known::{self, KnownSet};
use crate::model::{ClassRef, Counting, Flags, Runtime, Sel, registry};
use crate::sys::Text;
use std::ptr;
use std::sync::atomic::Ordering::Release;

fn own_selectors(runtime: &Runtime, class: ClassRef) -> KnownSet {
    class.state(runtime).methods.known
}

/// Each flag that says that a class has or inherits a method which the runtime may not skip.
const OVERRIDES: [(Flags, Sel); 10] = [
    (Flags::CUSTOM_RETAIN, known::RETAIN),
    (Flags::CUSTOM_RELEASE, known::RELEASE),
    (Flags::CUSTOM_AUTORELEASE, known::AUTORELEASE),
    (Flags::CUSTOM_ALLOC, known::ALLOC),
    (Flags::CUSTOM_ALLOC_WITH_ZONE, known::ALLOC_WITH_ZONE),
    (Flags::CUSTOM_INIT, known::INIT),
    (Flags::CUSTOM_ALLOWS_WEAK, known::ALLOWS_WEAK_REFERENCE),
    (Flags::CUSTOM_RETAIN_WEAK, known::RETAIN_WEAK_REFERENCE),
    (Flags::HAS_CXX_CONSTRUCT, known::CXX_CONSTRUCT),
    (Flags::HAS_CXX_DESTRUCT, known::CXX_DESTRUCT),
];

/// Whether a new method of this name can change any flags.
pub fn depend_on(canonical: Sel) -> bool {
    let markers = [known::COUNTING_MARKER, known::ALLOCATION_MARKER, known::WEAK_MARKER];
    let mut set = KnownSet::default();
    set.insert(canonical);
    let mut relevant =
        OVERRIDES.iter().map(|&(_, selector)| selector).chain(markers).chain(foundation::TELLTALE_METHODS);
    set != KnownSet::default() && relevant.any(|selector| set.contains(selector))
}

/// Whether a marker method lets the runtime skip the class's own method for `selector`.
fn may_skip(runtime: &Runtime, class: ClassRef, selector: Sel) -> bool {
    let is_original = !class.state(runtime).methods.is_displaced(selector);
    let own = own_selectors(runtime, class);
    if [known::RETAIN, known::RELEASE, known::AUTORELEASE].contains(&selector) {
        // Unlike the others, this marker stays in force for a method that has been replaced, since
        // the replacement may itself call `objc_retain`. Only our `NSObject` has the weak marker.
        let is_sent = !is_original
            && own.contains(known::WEAK_MARKER)
            && Behaviour::ReplacedRootCountingIsSent.holds_for_process();
        own.contains(known::COUNTING_MARKER) && !is_sent
    } else if [known::ALLOC, known::ALLOC_WITH_ZONE, known::INIT].contains(&selector) {
        let metaclass = if class.is(Flags::META) { class } else { class.metaclass() };
        is_original && own_selectors(runtime, metaclass).contains(known::ALLOCATION_MARKER)
    } else {
        let is_about_weak = [known::ALLOWS_WEAK_REFERENCE, known::RETAIN_WEAK_REFERENCE].contains(&selector);
        is_about_weak && is_original && own.contains(known::WEAK_MARKER)
    }
}

fn counting(flags: Flags, inherited: Flags, own: KnownSet) -> Counting {
    let has_methods = own.contains(known::RETAIN) || own.contains(known::RELEASE);
    match flags.counting() {
        fixed @ (Counting::HeapBlock | Counting::StackBlock | Counting::Immortal) => fixed,
        _ if flags.any(Flags::CUSTOM_RETAIN | Flags::CUSTOM_RELEASE) => Counting::Custom,
        _ if has_methods || inherited.counting() == Counting::Marked => Counting::Marked,
        _ => Counting::Runtime,
    }
}

/// Recomputes one class's flags. Its superclass's are up to date.
pub fn compute(runtime: &mut Runtime, class: ClassRef) {
    let own = own_selectors(runtime, class);
    let inherited = class.superclass().map_or_else(|| root_defaults(class, own), ClassRef::flags);
    let record = class.record();
    for (cell, selector) in [(&record.cxx_construct, known::CXX_CONSTRUCT), (&record.cxx_destruct, known::CXX_DESTRUCT)]
    {
        if own.contains(selector) {
            let method = class.state_mut(runtime).methods.find(selector);
            // ORDERING: Release pairs with the load in `memory::instance`.
            cell.store(method.map_or(ptr::null(), ptr::from_ref).cast_mut(), Release);
        }
    }
    let apply = |flags: Flags, &(flag, selector): &(Flags, Sel)| {
        flags.with(flag, if own.contains(selector) { !may_skip(runtime, class, selector) } else { inherited.any(flag) })
    };
    // A class with the marker was written for a runtime that counts, and so cannot call `free`.
    let may_be_plain = inherited.any(Flags::PLAIN_MALLOC) && !own.contains(known::COUNTING_MARKER);
    class.update_flags(|flags| {
        let flags = OVERRIDES.iter().fold(flags, apply);
        let flags = flags.with(Flags::PLAIN_MALLOC, may_be_plain && flags.any(Flags::PLAIN_MALLOC));
        flags.with_counting(counting(flags, inherited, own))
    });
    if cache::entry(class, known::AUTORELEASE).is_some() {
        lookup::refill(runtime, class, known::AUTORELEASE);
    }
    foundation::note_class(class, own, own_selectors(runtime, class.metaclass()));
}

/// What a root class is taken to inherit.
fn root_defaults(root: ClassRef, own: KnownSet) -> Flags {
    let counting_messages = Flags::CUSTOM_RETAIN | Flags::CUSTOM_RELEASE | Flags::CUSTOM_AUTORELEASE;
    Flags::PLAIN_MALLOC.with(counting_messages, foundation::is_zombie_class(root, own))
}

/// Recomputes the flags of a class or metaclass, its other half, and whatever inherits a change.
pub fn refresh(runtime: &mut Runtime, class: ClassRef) {
    let class = class.record().instance_class;
    for top in [class, class.metaclass()] {
        top.walk_tree(runtime, |runtime, class| {
            let before = class.flags();
            compute(runtime, class);
            class.flags() != before
        });
    }
}

/// For when [`Behaviour::ReplacedRootCountingIsSent`] comes into force.
pub fn refresh_nsobject(runtime: &mut Runtime) {
    if let Some(root) = registry::holder_of(runtime, Text::new(c"NSObject")) {
        refresh(runtime, root);
    }
}
