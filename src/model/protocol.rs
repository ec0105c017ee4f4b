//! Protocols.
//!
//! Compilers give each file or image its own copy of a protocol, and code uses that copy's
//! address. Each copy becomes a valid object that points to the one definition of its name.

use super::class::OwnClass;
use super::runtime::Guarded;
use super::{List, Object, Property, Runtime, Sel, memo};
use crate::compat::dialect::{Behaviour, Dialect};
use crate::sys::debugger::describe;
use crate::sys::{Map, Text, fatal, new_map};
use memoffset::offset_of;
use std::ptr::{self, NonNull};

#[unsafe(export_name = "_OBJC_CLASS_Protocol")]
pub static PROTOCOL_CLASS: OwnClass = OwnClass::new(&raw const PROTOCOL_METACLASS);
#[unsafe(export_name = "_OBJC_METACLASS_Protocol")]
pub static PROTOCOL_METACLASS: OwnClass = OwnClass::new(ptr::null());

crate::compat::symbols::class_symbols!("Protocol", PROTOCOL_CLASS, PROTOCOL_METACLASS);

/// The start of a protocol in every format. Adopting it overwrites the first and third words.
#[repr(C)]
pub struct RawProtocol {
    isa: *const OwnClass,
    pub name: Option<Text<'static>>,
    definition: *const Definition,
}

describe!(protocol { name: offset_of!(RawProtocol, name) });

struct Definition {
    /// The copy that queries return.
    canonical: Protocol,
    contents: Guarded<Contents>,
}

#[derive(Clone, Copy)]
pub struct MethodDescription {
    pub name: Sel,
    pub types: Option<Text<'static>>,
    /// With class names and block signatures, where the compiler gives them.
    pub extended_types: Option<Text<'static>>,
}

/// One of the four parts of a protocol.
#[derive(Clone, Copy)]
pub struct Section {
    pub is_required: bool,
    pub is_instance: bool,
}

impl Section {
    /// Compilers list the parts in this order.
    pub fn index(self) -> usize {
        usize::from(!self.is_required) * 2 + usize::from(!self.is_instance)
    }
}

#[derive(Default)]
pub struct Contents {
    pub parents: Vec<Protocol>,
    /// By [`Section::index`].
    pub methods: [Vec<MethodDescription>; 4],
    pub properties: [Vec<List<Property>>; 4],
    pub is_under_construction: bool,
    /// That of all its copies. If they differ, the default, which searches the furthest.
    pub dialect: Dialect,
}

impl Contents {
    pub fn compiled(
        parents: Vec<Protocol>,
        methods: [Vec<MethodDescription>; 4],
        properties: [List<Property>; 4],
    ) -> Self {
        let properties = properties.map(|list| if list.is_empty() { Vec::new() } else { vec![list] });
        Self { parents, methods, properties, ..Self::default() }
    }

    /// How much a copy says. A forward declaration says nothing, and gcc omits optional parts.
    fn detail(&self) -> usize {
        let methods = self.methods.iter().map(Vec::len);
        let properties = self.properties.iter().flatten().map(|list| list.len());
        self.parents.len() + methods.chain(properties).sum::<usize>()
    }

    pub fn properties(&self, section: Section) -> impl Iterator<Item = &'static Property> {
        self.properties[section.index()].iter().flat_map(|list| list.iter())
    }
}

/// `Option<Protocol>` has the ABI of `Protocol *`. Two are equal if their names are.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Protocol(NonNull<RawProtocol>);

// SAFETY: an adopted protocol changes only behind the runtime lock, and is never freed.
unsafe impl Send for Protocol {}
// SAFETY: as for `Send`.
unsafe impl Sync for Protocol {}

static BY_NAME: Guarded<Map<&'static [u8], Protocol>> = Guarded::new(new_map());

impl Protocol {
    /// # Safety
    /// `raw` is a protocol in any format.
    pub unsafe fn already_adopted(raw: NonNull<RawProtocol>) -> Option<Self> {
        // SAFETY: the caller's promise.
        ptr::eq(unsafe { raw.as_ref() }.isa, &PROTOCOL_CLASS).then_some(Self(raw))
    }

    /// Turns a compiler's copy into an object. Of all the copies of a name, the fullest counts.
    ///
    /// # Safety
    /// `raw` is a named protocol that has not been adopted, and stays mapped.
    pub unsafe fn adopt(runtime: &mut Runtime, raw: NonNull<RawProtocol>, contents: Contents) -> Self {
        let copy = Self(raw);
        let definition = match Self::named(runtime, copy.name()) {
            Some(known) => {
                let is_agreed = contents.dialect == known.contents(runtime).dialect;
                if contents.detail() > known.contents(runtime).detail() {
                    *known.contents_mut(runtime) = contents;
                }
                if !is_agreed {
                    known.contents_mut(runtime).dialect = Dialect::default();
                }
                known.definition()
            }
            None => {
                BY_NAME.get_mut(runtime).insert(copy.name().bytes(), copy);
                Box::leak(Box::new(Definition { canonical: copy, contents: Guarded::new(contents) }))
            }
        };
        // SAFETY: protocols are writable, and the caller has read what this overwrites.
        unsafe { raw.write(RawProtocol { isa: &PROTOCOL_CLASS, name: Some(copy.name()), definition }) };
        copy
    }

    /// A protocol that can be added to until it is registered. None if the name is taken.
    pub fn allocate(runtime: &Runtime, name: Text<'_>) -> Option<Self> {
        if Self::named(runtime, name).is_some() {
            return None;
        }
        let raw = RawProtocol { isa: &PROTOCOL_CLASS, name: Some(Text::leak(name.bytes())), definition: ptr::null() };
        let raw = NonNull::from(Box::leak(Box::new(raw)));
        let contents = Guarded::new(Contents { is_under_construction: true, ..Contents::default() });
        let definition = Box::leak(Box::new(Definition { canonical: Self(raw), contents }));
        // SAFETY: nobody else has the new protocol yet.
        unsafe { (*raw.as_ptr()).definition = definition };
        Some(Self(raw))
    }

    /// Returns false if another protocol took the name meanwhile.
    pub fn register(self, runtime: &mut Runtime) -> bool {
        self.contents_mut(runtime).is_under_construction = false;
        BY_NAME.get_mut(runtime).entry(self.name().bytes()).or_insert(self).0 == self.canonical().0
    }

    pub fn named(runtime: &Runtime, name: Text<'_>) -> Option<Self> {
        BY_NAME.get(runtime).get(name.bytes()).copied()
    }

    pub fn all(runtime: &Runtime) -> impl Iterator<Item = Self> {
        BY_NAME.get(runtime).values().copied()
    }

    fn raw(self) -> &'static RawProtocol {
        // SAFETY: protocols are never freed.
        unsafe { self.0.as_ref() }
    }

    fn definition(self) -> &'static Definition {
        if !ptr::eq(self.raw().isa, &PROTOCOL_CLASS) {
            fatal!("{:p} is not a protocol, or its image has not been registered with the runtime", self.0);
        }
        // SAFETY: whatever set the isa also set the definition, which is never freed.
        unsafe { &*self.raw().definition }
    }

    /// The protocol that `object` is, if it is one.
    pub fn from_object(object: Object) -> Option<Self> {
        (object.try_class() == Some(PROTOCOL_CLASS.class())).then(|| Self(object.as_non_null().cast()))
    }

    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    pub fn canonical(self) -> Self {
        self.definition().canonical
    }

    pub fn name(self) -> Text<'static> {
        self.raw().name.unwrap_or(Text::new(c""))
    }

    pub fn contents(self, runtime: &Runtime) -> &Contents {
        self.definition().contents.get(runtime)
    }

    pub fn contents_mut(self, runtime: &mut Runtime) -> &mut Contents {
        memo::forget_all(runtime);
        self.definition().contents.get_mut(runtime)
    }

    /// The first answer from this protocol or one that it inherits from, nearest first.
    fn find_inherited<T>(self, runtime: &Runtime, find: impl Fn(Self, &Contents) -> Option<T>) -> Option<T> {
        let contents = self.contents(runtime);
        let found = find(self, contents);
        if found.is_some() || contents.parents.is_empty() {
            return found;
        }
        // Each is visited once: diamonds are common, and protocols made at run time can form a ring.
        let mut queue = contents.parents.clone();
        let mut next = 0;
        while let Some(&protocol) = queue.get(next) {
            let contents = protocol.contents(runtime);
            if let Some(found) = find(protocol, contents) {
                return Some(found);
            }
            for parent in &contents.parents {
                if !queue.iter().any(|queued| queued.0 == parent.0) {
                    queue.push(*parent);
                }
            }
            next += 1;
        }
        None
    }

    pub fn conforms_to(self, runtime: &Runtime, other: Self) -> bool {
        self.find_inherited(runtime, |protocol, _| (protocol == other).then_some(())).is_some()
    }

    pub fn find_method(self, runtime: &Runtime, section: Section, selector: Sel) -> Option<MethodDescription> {
        let find = |contents: &Contents| {
            contents.methods[section.index()].iter().find(|method| method.name == selector).copied()
        };
        match self.contents(runtime) {
            own if own.dialect.has(Behaviour::DescriptionsAreInherited) => {
                self.find_inherited(runtime, |_, contents| find(contents))
            }
            own => find(own),
        }
    }

    pub fn find_property(self, runtime: &Runtime, section: Section, name: Text<'_>) -> Option<&'static Property> {
        self.find_inherited(runtime, |_, contents| contents.properties(section).find(|property| property.name == name))
    }
}

impl PartialEq for Protocol {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}
