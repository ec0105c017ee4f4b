//! Puts classes into the tree, moves them, and takes them out.

use super::{methods, traits};
use crate::dispatch::{cache, initialize, lookup};
use crate::memory::heap;
use crate::model::record::{ClassRecord, ClassState};
use crate::model::{ClassRef, Counting, Flags, Runtime, class::OwnClass};
use crate::sys::{Text, fatal};
use std::sync::atomic::Ordering::Relaxed;

/// The memory that an instance needs.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: usize,
    /// Where the last ivar ends.
    pub data_end: usize,
    pub alignment: usize,
}

impl Extent {
    /// That of an object with only its class pointer.
    pub const BARE: Self = Self::of_size(size_of::<usize>());

    pub const fn of_size(size: usize) -> Self {
        Self { size, data_end: size, alignment: heap::ALIGNMENT }
    }

    pub fn of(runtime: &Runtime, class: ClassRef) -> Self {
        let alignment = class.record().alignment.load(Relaxed) as usize;
        Self { size: class.instance_size(), data_end: class.state(runtime).data_end as usize, alignment }
    }
}

/// None if the size does not fit the 32 bits that ivar offsets have.
pub(super) fn set_extent(runtime: &mut Runtime, class: ClassRef, extent: Extent) -> Option<()> {
    let size = i32::try_from(extent.size.max(Extent::BARE.size).checked_next_multiple_of(align_of::<usize>())?).ok()?;
    class.record().alignment.store(u32::try_from(extent.alignment).ok()?, Relaxed);
    class.state_mut(runtime).data_end = extent.data_end.max(Extent::BARE.size) as u32;
    class.update_flags(|flags| {
        flags.with_instance_size(size as u32).with(Flags::OVERALIGNED, extent.alignment > heap::ALIGNMENT)
    });
    Some(())
}

/// A class and its metaclass, ready to be installed.
pub struct Blueprint {
    pub class: ClassRef,
    pub name: Text<'static>,
    pub superclass: Option<ClassRef>,
    pub extent: Extent,
    pub flags: Flags,
    pub instance_side: ClassState,
    pub class_side: ClassState,
}

impl Blueprint {
    /// A class that adds nothing to its superclass.
    pub fn empty(
        runtime: &Runtime,
        class: ClassRef,
        name: Text<'static>,
        superclass: Option<ClassRef>,
        flags: Flags,
    ) -> Self {
        let extent = superclass.map_or(Extent::BARE, |superclass| Extent::of(runtime, superclass));
        Self {
            class,
            name,
            superclass,
            extent,
            flags,
            instance_side: ClassState::default(),
            class_side: ClassState::default(),
        }
    }

    /// Makes the class usable, though not yet findable by name. Its superclass is registered.
    pub fn install(self, runtime: &mut Runtime) {
        let Self { class, name, superclass, extent, flags, instance_side, class_side } = self;
        let metaclass = class.metaclass();
        let meta_flags =
            Flags::META.with_counting(Counting::Immortal).with(Flags::DISPOSABLE, flags.any(Flags::DISPOSABLE));
        let halves = [
            (class, instance_side, flags, extent),
            (metaclass, class_side, meta_flags, Extent::of_size(size_of::<OwnClass>())),
        ];
        for (half, state, flags, extent) in halves {
            state.methods.lists().iter().for_each(|&list| methods::note_owner(runtime, list, half));
            half.attach(ClassRecord::leak(class, state), name, flags);
            set_extent(runtime, half, extent)
                .unwrap_or_else(|| fatal!("class {name} is too large: instances are limited to 2 GiB"));
        }
        link_pair(runtime, class, superclass);
        traits::compute(runtime, class);
        traits::compute(runtime, metaclass);
    }
}

/// A root's metaclass inherits from the root itself, and is every metaclass's class.
fn link_pair(runtime: &mut Runtime, class: ClassRef, superclass: Option<ClassRef>) {
    let metaclass = class.metaclass();
    link(runtime, class, superclass);
    link(runtime, metaclass, Some(superclass.map_or(class, ClassRef::metaclass)));
    let root_metaclass = superclass.map_or(metaclass, |superclass| superclass.metaclass().metaclass());
    metaclass.walk_tree(runtime, |_, below| {
        below.as_object().replace_isa(root_metaclass.as_ptr());
        true
    });
}

fn link(runtime: &mut Runtime, class: ClassRef, superclass: Option<ClassRef>) {
    class.set_superclass(superclass);
    let next = superclass.and_then(|superclass| superclass.state_mut(runtime).first_subclass.replace(class));
    class.state_mut(runtime).next_sibling = next;
    if let Some(next) = next {
        next.state_mut(runtime).previous_sibling = Some(class);
    }
}

/// Leaves the superclass pointer, which running code may be following.
pub(super) fn unlink(runtime: &mut Runtime, class: ClassRef) {
    let state = class.state_mut(runtime);
    let (previous, next) = (state.previous_sibling.take(), state.next_sibling.take());
    match (previous, class.superclass()) {
        (Some(previous), _) => previous.state_mut(runtime).next_sibling = next,
        (None, Some(superclass)) => superclass.state_mut(runtime).first_subclass = next,
        (None, None) => {}
    }
    if let Some(next) = next {
        next.state_mut(runtime).previous_sibling = previous;
    }
}

fn may_inherit(class: ClassRef, superclass: ClassRef) -> bool {
    !class.is(Flags::META) && !superclass.is(Flags::META) && !superclass.is_kind_of(class)
}

/// Like [`move_below`], but if the class is in use, its new superclass gets `+initialize` at once.
pub fn set_superclass(class: ClassRef, superclass: ClassRef) -> bool {
    if may_inherit(class.registered(), superclass.registered()) && class.is(Flags::RAN_INITIALIZE) {
        initialize::ensure(superclass);
    }
    move_below(class, superclass)
}

/// Returns false, and does nothing, if that would make a cycle or involves a metaclass. Runs no user
/// code: any `+initialize` that is due waits for the class's next message.
pub(super) fn move_below(class: ClassRef, superclass: ClassRef) -> bool {
    superclass.record();
    let mut runtime = Runtime::lock();
    let is_allowed = may_inherit(class, superclass);
    if is_allowed {
        reparent(&mut runtime, class, superclass);
    }
    is_allowed
}

fn reparent(runtime: &mut Runtime, class: ClassRef, superclass: ClassRef) {
    if !superclass.is(Flags::INITIALIZED) {
        initialize::unsettle(runtime, class);
    }
    let halves = [class, class.metaclass()];
    halves.into_iter().for_each(|half| unlink(runtime, half));
    link_pair(runtime, class, Some(superclass));
    raise_alignment(runtime, class, Extent::of(runtime, superclass).alignment);
    traits::refresh(runtime, class);
    for half in halves {
        if half.is(Flags::WARM) {
            half.ancestry().for_each(|above| above.set(Flags::WARM));
        }
        refill_caches(runtime, half);
    }
}

/// New instances of `top` and its subclasses must suit the ivars that they now inherit.
fn raise_alignment(runtime: &mut Runtime, top: ClassRef, alignment: usize) {
    top.walk_tree(runtime, |runtime, class| {
        let extent = Extent::of(runtime, class);
        extent.alignment < alignment && set_extent(runtime, class, Extent { alignment, ..extent }).is_some()
    });
}

/// Looks up again everything that is cached, from `top` down.
pub fn refill_caches(runtime: &mut Runtime, top: ClassRef) {
    methods::for_each_warm(runtime, top, |runtime, class| {
        cache::selectors(class).for_each(|selector| _ = lookup::refill(runtime, class, selector));
    });
}
