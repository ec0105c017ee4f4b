//! Classes made, extended and freed at run time.

use super::hierarchy::{self, Blueprint, Extent};
use super::methods;
use crate::dispatch::cache;
use crate::memory::association;
use crate::model::class::{OwnClass, RawClass};
use crate::model::ivar::Ownership;
use crate::model::record::ClassRecord;
use crate::model::{ClassRef, Flags, Ivar, Property, Runtime, registry};
use crate::sys::Text;
use std::sync::atomic::AtomicI32;

/// Makes a class that no name finds. None if there is no memory.
pub(super) fn make(
    runtime: &mut Runtime,
    superclass: Option<ClassRef>,
    name: Text<'_>,
    extra_bytes: usize,
    flags: Flags,
) -> Option<ClassRef> {
    // One allocation holds the class, the metaclass, each with its extra bytes, and the name.
    let half = size_of::<OwnClass>().checked_add(extra_bytes)?.checked_next_multiple_of(16)?;
    let name = name.bytes();
    // SAFETY: zeroes are a valid class and end the name. It all lives until `free`.
    let (class, name) = unsafe {
        let memory = libc::calloc(1, half.checked_mul(2)?.checked_add(name.len() + 1)?).cast::<RawClass>();
        let class = ClassRef::from_ptr(memory)?;
        class.as_object().replace_isa(memory.byte_add(half));
        let copy = memory.byte_add(half * 2).cast::<u8>();
        copy.copy_from_nonoverlapping(name.as_ptr(), name.len());
        (class, Text::from_ptr(copy.cast())?)
    };
    let flags =
        flags.with(Flags::PLAIN_MALLOC, superclass.is_some_and(|superclass| superclass.is(Flags::PLAIN_MALLOC)));
    Blueprint::empty(runtime, class, name, superclass, flags | Flags::DISPOSABLE).install(runtime);
    class.set_dialect(superclass.map(ClassRef::dialect).unwrap_or_default());
    Some(class)
}

/// None if the name is taken, or `superclass` is a metaclass.
pub fn allocate(
    runtime: &mut Runtime,
    superclass: Option<ClassRef>,
    name: Text<'_>,
    extra_bytes: usize,
) -> Option<ClassRef> {
    if registry::holder_of(runtime, name).is_some() || superclass.is_some_and(|superclass| superclass.is(Flags::META)) {
        return None;
    }
    let class = make(runtime, superclass, name, extra_bytes, Flags::UNDER_CONSTRUCTION)?;
    registry::claim_name(runtime, class.name(), class).ok().map(|()| class)
}

pub fn finish(class: ClassRef) {
    class.update_flags(|flags| flags.with(Flags::UNDER_CONSTRUCTION, false));
}

/// A registered sibling of `original` with the same ivars, methods, properties and protocols.
pub fn duplicate(runtime: &mut Runtime, original: ClassRef, name: Text<'_>, extra_bytes: usize) -> Option<ClassRef> {
    let copy = allocate(runtime, original.superclass(), name, extra_bytes)?;
    hierarchy::set_extent(runtime, copy, Extent::of(runtime, original))?;
    methods::set_dialect(runtime, copy, original.dialect());
    copy.set(Flags::NONE.with(Flags::PLAIN_MALLOC, original.is(Flags::PLAIN_MALLOC)));
    for (from, to) in [(original, copy), (original.metaclass(), copy.metaclass())] {
        let state = from.state(runtime);
        let (ivars, properties): (Vec<_>, Vec<_>) = (state.ivars().collect(), state.properties().collect());
        let (own_methods, protocols, version) =
            (state.methods.iter().collect::<Vec<_>>(), state.protocols.clone(), state.version);
        for method in own_methods {
            methods::add(runtime, to, method.name, method.imp(), method.types);
        }
        for ivar in ivars {
            let copy =
                NewIvar { name: ivar.name, types: ivar.types, size: ivar.size as usize, alignment: ivar.alignment() };
            record_ivar(runtime, to, &copy, ivar.offset() as usize, ivar.ownership());
        }
        for property in properties.into_iter().rev() {
            set_property(runtime, to, property.name, property.attributes().bytes());
        }
        let state = to.state_mut(runtime);
        (state.protocols, state.version) = (protocols, version);
    }
    copy.update_flags(|flags| flags.with(Flags::RAN_INITIALIZE, original.is(Flags::RAN_INITIALIZE)));
    finish(copy);
    Some(copy)
}

/// An ivar described by text that the class must copy.
pub struct NewIvar<'a> {
    pub name: Option<Text<'a>>,
    pub types: Option<Text<'a>>,
    pub size: usize,
    pub alignment: usize,
}

fn record_ivar(runtime: &mut Runtime, class: ClassRef, ivar: &NewIvar<'_>, offset: usize, ownership: Ownership) {
    let state = class.state_mut(runtime);
    let [name, types] = [ivar.name, ivar.types].map(|text| text.map(|text| state.own_text(text.bytes())));
    let offset = state.own(AtomicI32::new(offset as i32)).iter().next().expect("a list of one");
    let list = state.own(Ivar::new(name, types, offset, ivar.size as u32, ivar.alignment, ownership));
    state.ivars.push(list);
}

/// None unless the class is under construction, has no subclass, and lacks that name.
pub fn add_ivar(runtime: &mut Runtime, class: ClassRef, ivar: &NewIvar<'_>) -> Option<()> {
    let state = class.state(runtime);
    let is_taken = state.ivars().any(|own| own.name.is_some() && own.name == ivar.name);
    if !class.is(Flags::UNDER_CONSTRUCTION) || is_taken || has_subclasses(runtime, class) {
        return None;
    }
    let extent = Extent::of(runtime, class);
    let free_from = if state.ivars.is_empty() { extent.size } else { extent.data_end };
    let offset = free_from.checked_next_multiple_of(ivar.alignment)?;
    let data_end = offset.checked_add(ivar.size)?;
    hierarchy::set_extent(
        runtime,
        class,
        Extent { size: data_end, data_end, alignment: extent.alignment.max(ivar.alignment) },
    )?;
    record_ivar(runtime, class, ivar, offset, Ownership::Unknown);
    Some(())
}

/// Adds a property, or gives the class's own one of that name new attributes.
pub fn set_property(runtime: &mut Runtime, class: ClassRef, name: Text<'_>, attributes: &[u8]) {
    let state = class.state_mut(runtime);
    let attributes = state.own_text(attributes);
    let existing = state.properties().find(|property| property.name == name);
    match existing {
        Some(property) => property.set_attributes(attributes),
        None => {
            let name = state.own_text(name.bytes());
            let list = state.own(Property::new(name, attributes));
            state.properties.push(list);
        }
    }
}

/// A root's own metaclass does not count.
pub fn has_subclasses(runtime: &Runtime, class: ClassRef) -> bool {
    let mut below =
        std::iter::successors(class.state(runtime).first_subclass, |class| class.state(runtime).next_sibling);
    below.any(|subclass| subclass != class.metaclass())
}

/// Frees a class from [`make`] that has no subclasses. Runs user code.
///
/// # Safety
/// Nothing uses the class or its instances any more.
pub unsafe fn free(class: ClassRef) {
    let halves = [class.metaclass(), class];
    for half in halves {
        association::end_owner(half.as_object());
    }
    let mut runtime = Runtime::lock();
    let aliases = class.state(&runtime).rare().map(|rare| rare.aliases.clone()).unwrap_or_default();
    for name in aliases.into_iter().chain([class.name()]) {
        registry::release_name(&mut runtime, name, class);
    }
    for half in halves {
        hierarchy::unlink(&mut runtime, half);
        methods::forget_owner(&mut runtime, half);
    }
    for half in halves {
        let record: *const ClassRecord = half.record();
        // SAFETY: the caller's promise; `install` leaked the record.
        unsafe {
            cache::free(half);
            drop(Box::from_raw(record.cast_mut()));
        }
    }
    // SAFETY: `make` allocated it.
    unsafe { libc::free(class.as_ptr().cast()) };
}
