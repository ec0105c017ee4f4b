//! Adding and replacing methods.

use super::traits;
use crate::compat::dialect::{Behaviour, Dialect};
use crate::dispatch::cache::{self, Entry};
use crate::dispatch::{cached_names, lookup};
use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Flags, Imp, List, Method, Runtime, Sel, memo, registry};
use crate::sys::{Map, Text, new_map};
use std::collections::BTreeMap;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Changes whenever the answer to some lookup may have. Zero means "never cache" to its readers.
#[unsafe(export_name = "objc_method_cache_version")]
static CACHE_VERSION: AtomicU64 = AtomicU64::new(1);

/// The class of each method list, by the list's address: a `Method` does not know its class.
static OWNERS: Guarded<BTreeMap<usize, ClassRef>> = Guarded::new(BTreeMap::new());

/// The root classes whose metaclasses inherit from `Object` without being below it in the tree.
static HEIRS_OF_OBJECT: Guarded<Map<ClassRef, ()>> = Guarded::new(new_map());

/// Whether any class has had typed method names. ORDERING: set before such a class can be found.
static HAS_TYPED_NAMES: AtomicBool = AtomicBool::new(false);

pub fn cache_version() -> u64 {
    // ORDERING: Acquire pairs with `advance_version`.
    CACHE_VERSION.load(Acquire)
}

fn advance_version(runtime: &mut Runtime) {
    memo::forget_all(runtime);
    // ORDERING: Release pairs with a program's atomic load; writers hold the runtime lock.
    CACHE_VERSION.store(CACHE_VERSION.load(Relaxed) + 1, Release);
}

pub(super) fn note_owner(runtime: &mut Runtime, list: List<Method>, class: ClassRef) {
    OWNERS.get_mut(runtime).insert(list.start().addr().get(), class);
}

pub(super) fn forget_owner(runtime: &mut Runtime, class: ClassRef) {
    for list in class.state(runtime).methods.lists().to_vec() {
        OWNERS.get_mut(runtime).remove(&list.start().addr().get());
    }
    HEIRS_OF_OBJECT.get_mut(runtime).remove(&class);
    // Another class may get this one's address, and must not be taken for it.
    advance_version(runtime);
}

/// Calls `visit` on each class that inherits from `top`, or is `top`, and may have something cached.
pub(super) fn for_each_warm(runtime: &mut Runtime, top: ClassRef, mut visit: impl FnMut(&mut Runtime, ClassRef)) {
    let heirs = HEIRS_OF_OBJECT.get(runtime);
    let has_heirs = !heirs.is_empty() && registry::holder_of(runtime, Text::new(c"Object")) == Some(top);
    let heirs = if has_heirs { heirs.keys().map(|root| root.metaclass()).collect() } else { Vec::new() };
    for top in std::iter::once(top).chain(heirs) {
        top.walk_tree(runtime, |runtime, class| {
            let is_warm = class.is(Flags::WARM);
            if is_warm {
                visit(runtime, class);
            }
            is_warm
        });
    }
    advance_version(runtime);
}

/// Looks the `changed` names up again, wherever they are cached from `top` down.
fn refresh_caches(runtime: &mut Runtime, top: ClassRef, changed: impl Iterator<Item = Sel>) {
    let changed = changed.filter(|&selector| cached_names::contains(runtime, selector));
    let changed: Map<usize, Sel> = changed.map(|selector| (selector.key(), selector)).collect();
    if changed.is_empty() {
        return advance_version(runtime);
    }
    let mut candidates = Vec::new();
    for_each_warm(runtime, top, |runtime, class| {
        // Go through whichever is shorter: the class's cache, or the changes.
        candidates.clear();
        candidates.extend(cache::selectors(class).take(changed.len()));
        if candidates.len() == changed.len() {
            candidates.clear();
            candidates.extend(changed.values());
        }
        for &selector in &candidates {
            if changed.contains_key(&selector.key()) && cache::entry(class, selector).is_some() {
                lookup::refill(runtime, class, selector);
            }
        }
    });
}

/// Adds the methods of categories. Each list overrides the class's own and those before it.
pub fn add_lists(runtime: &mut Runtime, class: ClassRef, lists: &[List<Method>]) {
    for &list in lists.iter().filter(|list| !list.is_empty()) {
        class.state_mut(runtime).methods.add_list(list);
        note_owner(runtime, list, class);
    }
    methods_arrived(runtime, class, lists.iter().flat_map(|list| list.iter()).map(|method| method.name));
}

fn methods_arrived(runtime: &mut Runtime, class: ClassRef, names: impl Iterator<Item = Sel> + Clone) {
    if names.clone().any(traits::depend_on) {
        traits::refresh(runtime, class);
    }
    refresh_caches(runtime, class, names);
}

/// Adds a method, unless the class has its own of that name, which is then returned.
pub fn add(
    runtime: &mut Runtime,
    class: ClassRef,
    selector: Sel,
    imp: Imp,
    types: Option<Text<'_>>,
) -> Option<&'static Method> {
    let methods = &mut class.state_mut(runtime).methods;
    if let Some(existing) = methods.find(selector) {
        return Some(existing);
    }
    let types = types.map(|types| selector.lasting_types(types)).or(selector.types());
    let list = methods.add(Method::new(selector, imp, types));
    if list.len() == 1 {
        note_owner(runtime, list, class);
    }
    methods_arrived(runtime, class, std::iter::once(selector.canonical()));
    None
}

/// Adds or replaces the class's own method. Returns the implementation replaced.
pub fn replace(
    runtime: &mut Runtime,
    class: ClassRef,
    selector: Sel,
    imp: Imp,
    types: Option<Text<'_>>,
) -> Option<Imp> {
    add(runtime, class, selector, imp, types).map(|existing| set_imp(runtime, existing, imp))
}

/// Returns the implementation replaced.
pub fn set_imp(runtime: &mut Runtime, method: &Method, imp: Imp) -> Imp {
    let old = method.imp();
    method.set_imp(imp);
    if let Some(class) = owner_of(runtime, method) {
        class.state_mut(runtime).methods.note_displaced(method.name);
        methods_arrived(runtime, class, std::iter::once(method.name));
    }
    old
}

/// A sender that has seen one half of the exchange also sees the other: a swizzled method reaches
/// the original by sending its own name, and would otherwise call itself without end.
pub fn exchange(runtime: &mut Runtime, first: &Method, second: &Method) {
    // While the first changes, senders of the second wait for the lock.
    if let Some(top) = owner_of(runtime, second) {
        for_each_warm(runtime, top, |runtime, class| {
            if let Some(imp) = cache::sendable(class, second.name) {
                cache::store(runtime, class, second.name, Entry::Withheld(imp));
            }
        });
    }
    let displaced = set_imp(runtime, first, second.imp());
    set_imp(runtime, second, displaced);
}

/// Gives a class that has just been installed its dialect.
pub fn set_dialect(runtime: &mut Runtime, class: ClassRef, dialect: Dialect) {
    class.set_dialect(dialect);
    if class.superclass().is_none() && dialect.has(Behaviour::MetaclassesInheritObject) {
        HEIRS_OF_OBJECT.get_mut(runtime).insert(class, ());
    }
    if dialect.has(Behaviour::MethodNamesAreTyped) {
        HAS_TYPED_NAMES.store(true, Relaxed);
    }
}

/// The method's selector, as the dialect of its class has it.
#[inline]
pub fn name_of(method: &Method) -> Sel {
    if !HAS_TYPED_NAMES.load(Relaxed) {
        return method.name.untyped();
    }
    let search = |runtime: &mut Runtime| owner_of(runtime, method).map(ClassRef::dialect).unwrap_or_default() as usize;
    let dialect = Dialect::from_number(memo::recall([ptr::from_ref(method).addr(), 0], search) as u8);
    method.name.as_method_name(method.types, dialect)
}

/// A `struct objc_method_description` whose name is [`name_of`] the method.
pub fn description_of(method: &Method) -> *const Sel {
    #[repr(C)]
    struct Description(Sel, Option<Text<'static>>);
    /// By the addresses of the name and the types, neither of which is ever freed.
    static MADE: Guarded<Map<(usize, usize), &Description>> = Guarded::new(new_map());

    let name = name_of(method);
    if name.address() == method.name.address() {
        // A method's name is followed by its types.
        return &raw const method.name;
    }
    let (mut runtime, key) = (Runtime::lock(), (name.address(), method.types.map_or(0, Text::address)));
    let make = || &*Box::leak(Box::new(Description(name, method.types)));
    ptr::from_ref(*MADE.get_mut(&mut runtime).entry(key).or_insert_with(make)).cast()
}

fn owner_of(runtime: &Runtime, method: &Method) -> Option<ClassRef> {
    OWNERS.get(runtime).range(..=ptr::from_ref(method).addr()).next_back().map(|(_, &class)| class)
}
