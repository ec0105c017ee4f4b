//! Drafts whose class has not arrived, and the classes that never will.
//!
//! A class is *absent* if its superclass is a weak import that nothing defines, or is itself absent.

use super::class_name::name_of;
use super::draft::{ClassDraft, Draft, Reference};
use crate::model::registry::{ORPHANS, Orphan};
use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Runtime};
use crate::sys::image::Image;
use crate::sys::{Map, Text, new_map};
use std::collections::BTreeSet;

struct Waiting {
    for_name: Map<&'static [u8], Vec<Draft>>,
    for_address: Map<ClassRef, Vec<Draft>>,
    /// The waiting subclasses, in an order that keeps those of one image together.
    orphans: BTreeSet<(usize, usize)>,
    absent: Map<ClassRef, ()>,
}

static WAITING: Guarded<Waiting> =
    Guarded::new(Waiting { for_name: new_map(), for_address: new_map(), orphans: BTreeSet::new(), absent: new_map() });

/// A class's name is in its image, even where the class has been copied into an executable.
fn orphan_key(subclass: &ClassDraft) -> (usize, usize) {
    (subclass.name.address(), subclass.class.address())
}

pub fn add(runtime: &mut Runtime, needed: Reference, draft: Draft) {
    if let Reference::At(class) = needed
        && is_absent(runtime, class)
    {
        if let Draft::Subclass(subclass) = draft {
            declare_absent(runtime, subclass.class);
        }
        return;
    }
    if let Draft::Subclass(subclass) = &draft {
        let superclass_name = match needed {
            Reference::Named(name) => Some(name),
            Reference::At(superclass) => name_of(superclass),
        };
        let orphan = Orphan { name: subclass.name, superclass_name };
        ORPHANS.get_mut(runtime).extend([(subclass.class, orphan), (subclass.class.metaclass(), orphan)]);
        WAITING.get_mut(runtime).orphans.insert(orphan_key(subclass));
    }
    let waiting = WAITING.get_mut(runtime);
    match needed {
        Reference::Named(name) => waiting.for_name.entry(name.bytes()).or_default().push(draft),
        Reference::At(class) => waiting.for_address.entry(class).or_default().push(draft),
    }
}

/// Removes what waits for `class`, by its address or by `name`.
pub fn take(runtime: &mut Runtime, class: ClassRef, name: Option<Text<'_>>) -> Vec<Draft> {
    let waiting = WAITING.get_mut(runtime);
    let mut drafts = waiting.for_address.remove(&class).unwrap_or_default();
    if let Some(name) = name.filter(|_| !waiting.for_name.is_empty()) {
        // SAFETY: the key is only compared, during this call.
        let name = unsafe { &*std::ptr::from_ref(name.bytes()) };
        drafts.extend(waiting.for_name.remove(name).into_iter().flatten());
    }
    for draft in &drafts {
        if let Draft::Subclass(subclass) = draft {
            WAITING.get_mut(runtime).orphans.remove(&orphan_key(subclass));
            let orphans = ORPHANS.get_mut(runtime);
            orphans.remove(&subclass.class);
            orphans.remove(&subclass.class.metaclass());
        }
    }
    drafts
}

/// Removes the categories that wait for a class of this name, oldest first.
pub fn take_categories(runtime: &mut Runtime, name: Text<'static>) -> Vec<Draft> {
    let drafts = WAITING.get_mut(runtime).for_name.get_mut(name.bytes());
    drafts.map_or_else(Vec::new, |drafts| drafts.extract_if(.., |draft| matches!(draft, Draft::Category(..))).collect())
}

pub fn has_orphan_in(runtime: &Runtime, image: &Image) -> bool {
    WAITING.get(runtime).orphans.range((image.span.start, 0)..(image.span.end, 0)).next().is_some()
}

pub fn is_absent(runtime: &Runtime, class: ClassRef) -> bool {
    WAITING.get(runtime).absent.contains_key(&class)
}

pub fn any_is_absent(runtime: &Runtime) -> bool {
    !WAITING.get(runtime).absent.is_empty()
}

/// Also drops what waits for the class.
pub fn declare_absent(runtime: &mut Runtime, class: ClassRef) {
    let mut classes = vec![class];
    while let Some(class) = classes.pop() {
        WAITING.get_mut(runtime).absent.insert(class, ());
        for draft in take(runtime, class, None) {
            if let Draft::Subclass(subclass) = draft {
                classes.push(subclass.class);
            }
        }
    }
}

/// Gives back the tables' memory if nothing waits.
pub fn shrink(runtime: &mut Runtime) {
    let waiting = WAITING.get_mut(runtime);
    if waiting.for_name.is_empty() && waiting.for_address.is_empty() {
        (waiting.for_name, waiting.for_address) = (new_map(), new_map());
        ORPHANS.get_mut(runtime).shrink_to_fit();
    }
}
