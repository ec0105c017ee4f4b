//! What the runtime knows about a class beyond its five words, and searches through it.

use super::method::MethodSet;
use super::runtime::Guarded;
use super::{ClassRef, Flags, Ivar, List, Method, Property, Protocol, Runtime, Sel, known, memo, registry};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::sys::debugger::describe;
use crate::sys::{Map, Text};
use memoffset::offset_of;
use std::any::Any;
use std::ffi::CString;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicPtr, AtomicU8, AtomicU32, Ordering::Relaxed};

/// Sits just before the buckets of every method cache.
#[repr(C, align(16))]
pub struct CacheHeader {
    /// The buckets of the cache that this one replaced.
    pub outgrown: *mut (),
    pub occupied: AtomicU32,
    /// How many entries are far from their first bucket.
    pub far: AtomicU32,
    pub record: *const ClassRecord,
    /// Gives a key's first bucket, as a byte offset.
    pub mask: usize,
}

#[repr(C)]
pub struct ClassRecord {
    /// The cache that a class starts with: one bucket, which stays empty.
    empty_header: CacheHeader,
    empty_bucket: [usize; 2],
    /// For a metaclass, the class that it describes; otherwise the class itself.
    pub instance_class: ClassRef,
    /// The class's own `.cxx_construct` and `.cxx_destruct`, or null.
    pub cxx_construct: AtomicPtr<Method>,
    pub cxx_destruct: AtomicPtr<Method>,
    pub alignment: AtomicU32,
    /// How many times "no such method" has been added to the cache. Written under the runtime lock.
    pub absences: AtomicU32,
    /// ORDERING: set before any name finds the class.
    dialect: AtomicU8,
    pub state: Guarded<ClassState>,
}

impl ClassRecord {
    pub fn leak(instance_class: ClassRef, state: ClassState) -> &'static Self {
        let record = Box::into_raw(Box::new(Self {
            empty_header: CacheHeader {
                outgrown: ptr::null_mut(),
                occupied: AtomicU32::new(0),
                far: AtomicU32::new(0),
                record: ptr::null(),
                mask: 0,
            },
            empty_bucket: [0; 2],
            instance_class,
            cxx_construct: AtomicPtr::default(),
            cxx_destruct: AtomicPtr::default(),
            alignment: AtomicU32::new(0),
            absences: AtomicU32::new(0),
            dialect: AtomicU8::new(Dialect::Gnustep as u8),
            state: Guarded::new(state),
        }));
        // SAFETY: the record was just allocated and nobody else has it.
        unsafe {
            (*record).empty_header.record = record;
            &*record
        }
    }

    pub fn empty_cache(&self) -> *mut () {
        ptr::from_ref(self).cast_mut().wrapping_byte_add(offset_of!(Self, empty_bucket)).cast()
    }
}

#[derive(Default)]
pub struct ClassState {
    pub methods: MethodSet,
    pub ivars: Vec<List<Ivar>>,
    /// Searched from the last.
    pub properties: Vec<List<Property>>,
    pub protocols: Vec<Protocol>,
    /// Where the last ivar ends: a subclass may use the padding after it.
    pub data_end: u32,
    pub version: i32,
    pub first_subclass: Option<ClassRef>,
    pub next_sibling: Option<ClassRef>,
    pub previous_sibling: Option<ClassRef>,
    rare: Option<Box<RareState>>,
}

describe!(record {
    before_cache: size_of::<CacheHeader>() - offset_of!(CacheHeader, record),
    instance_class: offset_of!(ClassRecord, instance_class),
    state: offset_of!(ClassRecord, state),
    methods: offset_of!(ClassState, methods),
    ivars: offset_of!(ClassState, ivars),
    properties: offset_of!(ClassState, properties),
    protocols: offset_of!(ClassState, protocols),
    first_subclass: offset_of!(ClassState, first_subclass),
    next_sibling: offset_of!(ClassState, next_sibling),
});

/// What few classes have.
#[derive(Default)]
pub struct RareState {
    /// Which words are strong references, and which weak.
    pub layouts: [Option<Text<'static>>; 2],
    /// Names given at run time, which go when the class does.
    pub aliases: Vec<Text<'static>>,
    /// Keys of the unanswered messages that have been warned about.
    pub unanswered: Map<usize, ()>,
    /// Metadata made at run time, freed with the class.
    owned: Vec<Box<dyn Any + Send>>,
}

impl ClassState {
    pub fn rare(&self) -> Option<&RareState> {
        self.rare.as_deref()
    }

    pub fn rare_mut(&mut self) -> &mut RareState {
        self.rare.get_or_insert_default()
    }

    /// Keeps `record` for as long as the class, as a list of one.
    pub fn own<T: Send + 'static>(&mut self, record: T) -> List<T> {
        let mut records = vec![record];
        let start = NonNull::new(records.as_mut_ptr()).expect("a vector is not null");
        self.rare_mut().owned.push(Box::new(records));
        // SAFETY: the vector never grows, and lives as long as the class that uses the list.
        unsafe { List::new(start, size_of::<T>(), 1) }
    }

    /// Keeps a copy of `text` for as long as the class.
    pub fn own_text(&mut self, text: &[u8]) -> Text<'static> {
        let copy = self.own(CString::new(text).expect("made from C strings"));
        Text::new(copy.iter().next().expect("a list of one"))
    }

    pub fn ivars(&self) -> impl Iterator<Item = &'static Ivar> {
        self.ivars.iter().flat_map(|list| list.iter())
    }

    pub fn properties(&self) -> impl Iterator<Item = &'static Property> {
        self.properties.iter().rev().flat_map(|list| list.iter())
    }
}

impl ClassRef {
    #[inline]
    pub fn dialect(self) -> Dialect {
        Dialect::from_number(self.record().dialect.load(Relaxed))
    }

    /// For a class that has just been installed, and its metaclass.
    pub fn set_dialect(self, dialect: Dialect) {
        for half in [self, self.metaclass()] {
            half.record().dialect.store(dialect as u8, Relaxed);
        }
    }
}

/// Searches that go up through the superclasses.
impl ClassRef {
    fn find_inherited<T>(self, runtime: &Runtime, find: impl Fn(&ClassState) -> Option<T>) -> Option<T> {
        self.record();
        self.ancestry().find_map(|class| find(class.state(runtime)))
    }

    pub fn find_method(self, runtime: &mut Runtime, selector: Sel) -> Option<&'static Method> {
        let inherited = self.ancestry().find_map(|class| class.state_mut(runtime).methods.find(selector));
        inherited.or_else(|| self.find_in_object(runtime, selector))
    }

    /// See [`Behaviour::MetaclassesInheritObject`]. `edit::methods` keeps the caches true.
    fn find_in_object(self, runtime: &mut Runtime, selector: Sel) -> Option<&'static Method> {
        if !self.is(Flags::META) || !self.ancestry().last()?.dialect().has(Behaviour::MetaclassesInheritObject) {
            return None;
        }
        let object = registry::holder_of(runtime, Text::new(c"Object"))?;
        let methods = &mut object.state_mut(runtime).methods;
        let method = methods.find(selector)?;
        // Our own `Object` has two methods that GCC's lacks.
        let is_extra = object.dialect() != Dialect::Gcc
            && [known::INIT, known::FREE].contains(&selector)
            && methods.lists()[0].iter().any(|original| ptr::eq(original, method));
        (!is_extra).then_some(method)
    }

    pub fn find_ivar(self, runtime: &Runtime, name: Text<'_>) -> Option<&'static Ivar> {
        self.find_inherited(runtime, |state| state.ivars().find(|ivar| ivar.name.is_some_and(|own| own == name)))
    }

    pub fn find_property(self, runtime: &Runtime, name: Text<'_>) -> Option<&'static Property> {
        self.find_inherited(runtime, |state| state.properties().find(|property| property.name == name))
    }

    /// Does nothing if the class itself already lists the protocol.
    pub fn adopt(self, runtime: &mut Runtime, protocol: Protocol) {
        memo::forget_all(runtime);
        let adopted = &mut self.state_mut(runtime).protocols;
        if !adopted.contains(&protocol) {
            adopted.push(protocol.canonical());
        }
    }

    pub fn conforms_to(self, runtime: &Runtime, protocol: Protocol, dialect: Dialect) -> bool {
        let adopts = |state: &ClassState| state.protocols.iter().any(|own| own.conforms_to(runtime, protocol));
        if dialect.has(Behaviour::ConformanceIsInherited) {
            self.find_inherited(runtime, |state| adopts(state).then_some(())).is_some()
        } else {
            adopts(self.state(runtime))
        }
    }

    /// Calls `visit` on this class and those below it, each before its subclasses, which are
    /// skipped if it returns false. Below a root class are all its metaclasses.
    pub fn walk_tree(self, runtime: &mut Runtime, mut visit: impl FnMut(&mut Runtime, ClassRef) -> bool) {
        let mut class = self;
        loop {
            if visit(runtime, class)
                && let Some(subclass) = class.state(runtime).first_subclass
            {
                class = subclass;
                continue;
            }
            let mut finished = class.ancestry().take_while(|&above| above != self);
            match finished.find_map(|above| above.state(runtime).next_sibling) {
                Some(sibling) => class = sibling,
                None => return,
            }
        }
    }
}
