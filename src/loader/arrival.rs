//! Applies each draft as soon as the class that it needs has arrived.

use super::categories::Categories;
use super::draft::{ClassDraft, Draft, Reference, Side};
use super::{announcement, waiting};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::edit::hierarchy::{self, Blueprint};
use crate::edit::{builtin, foundation, methods};
use crate::model::record::ClassState;
use crate::model::{ClassRef, Flags, Runtime, registry};
use crate::sys::Text;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Developer mode. ORDERING: the setting guards no other data.
pub static LET_DUPLICATES_TAKE_OVER: AtomicBool = AtomicBool::new(false);

/// String literals can have these classes without being listed anywhere in their image.
const LITERAL_CLASSES: [&[u8]; 2] = [b"NSConstantString", b"NXConstantString"];

pub struct Arrivals<'a> {
    runtime: &'a mut Runtime,
    /// A queue and not recursion, since a chain of waiting subclasses can be of any length.
    released: VecDeque<(ClassRef, Draft)>,
    categories: Categories,
    /// The names of the classes that kept them from newcomers.
    duplicates: Vec<Text<'static>>,
}

impl<'a> Arrivals<'a> {
    pub fn new(runtime: &'a mut Runtime) -> Self {
        Self { runtime, released: VecDeque::new(), categories: Categories::default(), duplicates: Vec::new() }
    }

    /// Only a root class needs no other.
    pub fn offer(&mut self, needed: Option<Reference>, draft: Draft) {
        match (needed, draft) {
            (None, Draft::Subclass(root)) => self.install(*root, None),
            (None, _) => {}
            (Some(needed), draft) => match self.resolve(needed) {
                Some(class) => self.apply(class, draft),
                None => waiting::add(self.runtime, needed, draft),
            },
        }
        self.apply_released();
    }

    /// Attaches the categories. Returns the names that were already taken.
    pub fn finish(mut self) -> Vec<Text<'static>> {
        self.apply_released();
        self.categories.attach(self.runtime);
        waiting::shrink(self.runtime);
        self.duplicates
    }

    fn resolve(&self, needed: Reference) -> Option<ClassRef> {
        match needed {
            Reference::Named(name) => registry::holder_of(self.runtime, name),
            Reference::At(class) => Some(class),
        }
        .filter(|class| class.is_registered() && !class.is(Flags::UNDER_CONSTRUCTION))
    }

    fn release_waiters(&mut self, class: ClassRef, name: Text<'_>) {
        self.released.extend(waiting::take(self.runtime, class, Some(name)).into_iter().map(|draft| (class, draft)));
    }

    fn apply_released(&mut self) {
        while let Some((class, draft)) = self.released.pop_front() {
            self.apply(class, draft);
        }
    }

    fn apply(&mut self, class: ClassRef, draft: Draft) {
        match draft {
            Draft::Subclass(subclass) => self.install(*subclass, Some(class)),
            Draft::Category(members, record) => {
                announcement::queue_category(self.runtime, class, &members, record);
                self.categories.add(class, *members);
            }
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
        let dialect = dialect_below(superclass, members.dialect);
        let (mut instance_side, mut class_side) = (state_with(members.instance_side), state_with(members.class_side));
        if dialect.has(Behaviour::MetaclassListsProtocols) {
            class_side.protocols.clone_from(&members.protocols);
        }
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
        methods::set_dialect(self.runtime, class, dialect);
        foundation::ivar_offsets::note_class(self.runtime, class);
        if let Err(holder) = self.name(class, name) {
            if builtin::gives_way(holder) || LET_DUPLICATES_TAKE_OVER.load(Relaxed) {
                registry::take_over_name(self.runtime, name, class);
                // Metaclasses may have cached the methods of the former `Object`.
                hierarchy::refill_caches(self.runtime, class);
            } else {
                self.duplicates.push(holder.name());
            }
            self.release_waiters(class, name);
        }
    }
}

/// A superclass from another dialect asks about the class through the same entry points, and a
/// Foundation built for libobjc2 needs libobjc2's answers. The runtime's own classes ask nothing.
fn dialect_below(superclass: Option<ClassRef>, own: Dialect) -> Dialect {
    let is_foreign = |superclass: ClassRef| superclass.dialect() != own && !builtin::gives_way(superclass);
    if own == Dialect::Gcc && superclass.is_some_and(is_foreign) { Dialect::Gnustep } else { own }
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
    arrivals.finish();
    drop(runtime);
    if had_waiters {
        announcement::run_pending(Dialect::Gnustep);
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
            waiting::add(arrivals.runtime, Reference::At(class), Draft::Alias(Text::leak(alias.bytes())));
            return true;
        }
        let state = class.state_mut(arrivals.runtime);
        let alias = state.own_text(alias.bytes());
        state.rare_mut().aliases.push(alias);
        arrivals.name(class, alias).is_ok()
    })
}
