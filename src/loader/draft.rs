//! Metadata that has been read, in a form that no longer depends on the compiler.

use super::placement::Placement;
use crate::compat::dialect::Dialect;
use crate::model::class::RawClass;
use crate::model::{ClassRef, Ivar, List, Method, Object, Property, Protocol, known};
use crate::sys::Text;
use std::sync::atomic::Ordering::Relaxed;

/// How a record names a class, which need not have been loaded yet.
#[derive(Clone, Copy)]
pub enum Reference {
    Named(Text<'static>),
    At(ClassRef),
}

impl Reference {
    /// The superclass word of an unregistered class, in a format where it is an address.
    pub fn superclass_of(class: &RawClass) -> Option<Self> {
        // SAFETY: the linker made it null or a class.
        unsafe { ClassRef::from_ptr(class.superclass.load(Relaxed)) }.map(Self::At)
    }
}

/// What a class or a category gives to instances, or to the class object.
#[derive(Clone, Copy, Default)]
pub struct Side {
    pub methods: List<Method>,
    pub properties: List<Property>,
}

#[derive(Default)]
pub struct Members {
    pub instance_side: Side,
    pub class_side: Side,
    pub protocols: Vec<Protocol>,
    /// Apple's runtime has a pool in place during `+load`. In the others, what it autoreleases
    /// lives on, and programs have come to rely on that.
    pub loads_in_pool: bool,
    pub dialect: Dialect,
}

impl Members {
    pub fn load_method(&self) -> Option<&'static Method> {
        self.class_side.methods.iter().find(|method| method.name.address() == known::LOAD.address())
    }
}

pub struct ClassDraft {
    pub class: ClassRef,
    pub name: Text<'static>,
    pub members: Members,
    pub ivars: List<Ivar>,
    pub placement: Placement,
    /// Which words are strong references, and which weak, where the compiler says.
    pub layouts: [Option<Text<'static>>; 2],
    pub has_gcc_abi: bool,
}

/// Something to do to a class, or under it, once that class is there.
pub enum Draft {
    Subclass(Box<ClassDraft>),
    /// With the compiler's record, where `_objc_load_callback` is to be told of it.
    Category(Box<Members>, Option<usize>),
    Alias(Text<'static>),
    /// The class has instances in an image. Those listed still lack their class pointer.
    Constants(Vec<Object>),
}
