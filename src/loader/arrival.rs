//! Applies each draft as soon as the class that it needs has arrived.

use super::announcement;
use super::draft::{ClassDraft, Draft, Members, Reference, Side};
use crate::edit::hierarchy::Blueprint;
use crate::edit::{builtin, methods};
use crate::model::record::ClassState;
use crate::model::registry::{self, ORPHANS, Orphan};
use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Flags, Runtime};
use crate::sys::{Map, Text, new_map};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Developer mode. ORDERING: the setting guards no other data.
pub static LET_DUPLICATES_TAKE_OVER: AtomicBool = AtomicBool::new(false);

/// String literals can have these classes without being listed anywhere in their image.
const LITERAL_CLASSES: [&[u8]; 2] = [b"NSConstantString", b"NXConstantString"];

struct Waiting {
    for_name: Map<&'static [u8], Vec<Draft>>,
    for_address: Map<ClassRef, Vec<Draft>>,
}

static WAITING: Guarded<Waiting> = Guarded::new(Waiting { for_name: new_map(), for_address: new_map() });

pub struct Arrivals<'a> {
    runtime: &'a mut Runtime,
    /// A queue and not recursion, since a chain of waiting subclasses can be of any length.
    released: VecDeque<(ClassRef, Draft)>,
    /// The names of the classes that kept them from newcomers.
    duplicates: Vec<Text<'static>>,
}

impl<'a> Arrivals<'a> {
    pub fn new(runtime: &'a mut Runtime) -> Self {
        Self { runtime, released: VecDeque::new(), duplicates: Vec::new() }
    }

    /// Only a root class needs no other.
    pub fn offer(&mut self, needed: Option<Reference>, draft: Draft) {
        match (needed, draft) {
            (None, Draft::Subclass(root)) => self.install(*root, None),
            (None, _) => {}
            (Some(needed), draft) => match self.resolve(needed) {
                Some(class) => self.apply(class, draft),
                None => self.wait(needed, draft),
            },
        }
        self.apply_released();
    }

    /// Returns the names that were already taken.
    pub fn finish(self) -> Vec<Text<'static>> {
        let waiting = WAITING.get_mut(self.runtime);
        if waiting.for_name.is_empty() && waiting.for_address.is_empty() {
            *waiting = Waiting { for_name: new_map(), for_address: new_map() };
            ORPHANS.get_mut(self.runtime).shrink_to_fit();
        }
        self.duplicates
    }

    fn resolve(&self, needed: Reference) -> Option<ClassRef> {
        match needed {
            Reference::Named(name) => registry::holder_of(self.runtime, name),
            Reference::At(class) => Some(class),
        }
        .filter(|class| class.is_registered() && !class.is(Flags::UNDER_CONSTRUCTION))
    }

    fn wait(&mut self, needed: Reference, draft: Draft) {
        if let Draft::Subclass(subclass) = &draft {
            let superclass_name = match needed {
                Reference::Named(name) => Some(name),
                Reference::At(superclass) => super::records::name_of(superclass),
            };
            let orphan = Orphan { name: subclass.name, superclass_name };
            ORPHANS.get_mut(self.runtime).extend([(subclass.class, orphan), (subclass.class.metaclass(), orphan)]);
        }
        let waiting = WAITING.get_mut(self.runtime);
        match needed {
            Reference::Named(name) => waiting.for_name.entry(name.bytes()).or_default().push(draft),
            Reference::At(class) => waiting.for_address.entry(class).or_default().push(draft),
        }
    }

    fn release_waiters(&mut self, class: ClassRef, name: Text<'_>) {
        let waiting = WAITING.get_mut(self.runtime);
        let by_address = waiting.for_address.remove(&class);
        // SAFETY: the key is only compared, during this call.
        let name = unsafe { &*std::ptr::from_ref(name.bytes()) };
        let by_name = if waiting.for_name.is_empty() { None } else { waiting.for_name.remove(name) };
        self.released.extend(by_address.into_iter().chain(by_name).flatten().map(|draft| (class, draft)));
    }

    fn apply_released(&mut self) {
        while let Some((class, draft)) = self.released.pop_front() {
            if let Draft::Subclass(subclass) = &draft {
                let orphans = ORPHANS.get_mut(self.runtime);
                orphans.remove(&subclass.class);
                orphans.remove(&subclass.class.metaclass());
            }
            self.apply(class, draft);
        }
    }

    fn apply(&mut self, class: ClassRef, draft: Draft) {
        match draft {
            Draft::Subclass(subclass) => self.install(*subclass, Some(class)),
            Draft::Category(members, record) => self.attach(class, *members, record),
            Draft::Alias(alias) => _ = self.name(class, alias),
            Draft::Constants(instances) => {
                class.set(Flags::HAS_LITERALS);
                instances.into_iter().for_each(|instance| _ = instance.replace_isa(class.as_ptr()));
            }
        }
    }

    fn name(&mut self, class: ClassRef, name: Text<'static>) -> Result<(), ClassRef> {
        registry::claim_name(self.runtime, name, class).inspect(|()| self.release_waiters(class, name))
    }

    /// A class whose name is taken still works for the code that refers to it by address.
    fn install(&mut self, draft: ClassDraft, superclass: Option<ClassRef>) {
        let extent = draft.placement.apply(self.runtime, draft.name, draft.ivars, superclass);
        let ClassDraft { class, name, members, ivars, layouts, has_gcc_abi, .. } = draft;
        announcement::queue_class(self.runtime, class, &members);
        let (mut instance_side, class_side) = (state_with(members.instance_side), state_with(members.class_side));
        instance_side.protocols = members.protocols;
        if !ivars.is_empty() {
            instance_side.ivars = vec![ivars];
        }
        if layouts.iter().any(Option::is_some) {
            instance_side.rare_mut().layouts = layouts;
        }
        let flags = Flags::NONE.with(Flags::LITERAL_CLASS, LITERAL_CLASSES.contains(&name.bytes()));
        let flags = flags.with(Flags::PLAIN_MALLOC, has_gcc_abi);
        Blueprint { class, name, superclass, extent, flags, instance_side, class_side }.install(self.runtime);
        if let Err(holder) = self.name(class, name) {
            if builtin::gives_way(holder) || LET_DUPLICATES_TAKE_OVER.load(Relaxed) {
                registry::take_over_name(self.runtime, name, class);
            } else {
                self.duplicates.push(holder.name());
            }
            self.release_waiters(class, name);
        }
    }

    fn attach(&mut self, class: ClassRef, members: Members, record: Option<usize>) {
        announcement::queue_category(self.runtime, class, &members, record);
        for (half, side) in [(class, members.instance_side), (class.metaclass(), members.class_side)] {
            methods::add_list(self.runtime, half, side.methods);
            if !side.properties.is_empty() {
                half.state_mut(self.runtime).properties.push(side.properties);
            }
        }
        members.protocols.into_iter().for_each(|protocol| class.adopt(self.runtime, protocol));
    }
}

fn state_with(side: Side) -> ClassState {
    let mut state = ClassState::default();
    if !side.methods.is_empty() {
        state.methods.add_list(side.methods);
    }
    if !side.properties.is_empty() {
        state.properties = vec![side.properties];
    }
    state
}

/// Runs `change`, then everything that was waiting for it, `+load` methods included.
fn outside_an_image<R>(change: impl FnOnce(&mut Arrivals<'_>) -> R) -> R {
    let mut runtime = Runtime::lock();
    let mut arrivals = Arrivals::new(&mut runtime);
    let result = change(&mut arrivals);
    let had_waiters = !arrivals.released.is_empty();
    arrivals.apply_released();
    drop(runtime);
    if had_waiters {
        announcement::run_pending();
    }
    result
}

/// For a class made at run time, which compiled subclasses and categories may be waiting for.
pub fn class_was_registered(class: ClassRef) {
    outside_an_image(|arrivals| arrivals.release_waiters(class, class.name()));
}

/// False if the name already finds another class. May run `+load` methods.
pub fn add_alias(class: ClassRef, alias: Text<'_>) -> bool {
    outside_an_image(|arrivals| {
        if let Some(holder) = registry::holder_of(arrivals.runtime, alias) {
            return holder == class;
        }
        if !class.is_registered() {
            arrivals.wait(Reference::At(class), Draft::Alias(Text::leak(alias.bytes())));
            return true;
        }
        let state = class.state_mut(arrivals.runtime);
        let alias = state.own_text(alias.bytes());
        state.rare_mut().aliases.push(alias);
        arrivals.name(class, alias).is_ok()
    })
}
