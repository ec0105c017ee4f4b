//! The gnustep-2 format: one call for each image, with the bounds of its sections.

use super::class_name::name_of;
use super::draft::{ClassDraft, Draft, Members, Reference, Side};
use super::members::CompiledProtocol;
use super::placement::Placement;
use super::reader::{ConstantString, Reader, stop_at_unknown_version};
use super::records::{GnuProtocols, ListAt, Name, Section, list_header, rewrite_methods};
use crate::compat::dialect::Dialect;
use crate::model::class::RawClass;
use crate::model::protocol::{Contents, MethodDescription};
use crate::model::selector::RawSelector;
use crate::model::{ClassRef, Imp, Ivar, List, Method, Property};
use crate::sys::{Map, image::bound_to_symbols};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const LOADED: u64 = u64::MAX;

/// Any section may hold all-zero placeholders.
#[repr(C)]
pub struct Image {
    version: AtomicU64,
    selectors: Section<RawSelector>,
    classes: Section<Option<ClassRef>>,
    class_references: Section<Option<ClassRef>>,
    categories: Section<Category>,
    protocols: Section<Protocol>,
    protocol_references: Section<Option<NonNull<Protocol>>>,
    aliases: Section<Alias>,
    strings: Section<ConstantString>,
}

list_header!(Methods of MethodEntry { _next: usize, count: i32, stride: usize } stride);
list_header!(Ivars of Ivar { count: i32, stride: usize } stride);
list_header!(Properties of Property { count: i32, stride: i32, _next: usize } stride);
list_header!(Descriptions of Description { count: i32, stride: i32 } stride);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct MethodEntry {
    imp: Imp,
    selector: &'static RawSelector,
    extended_types: Name,
}

#[repr(C)]
pub struct Description {
    selector: &'static RawSelector,
    extended_types: Name,
}

#[repr(C)]
struct Class {
    raw: RawClass,
    /// Minus the size of the class's own ivars.
    size: isize,
    ivars: ListAt<Ivars>,
    methods: ListAt<Methods>,
    _for_the_runtime: [usize; 5],
    protocols: ListAt<GnuProtocols<Protocol>>,
    _unused: [usize; 2],
    properties: ListAt<Properties>,
}

#[repr(C)]
struct Category {
    _name: Name,
    class_name: Name,
    instance_methods: ListAt<Methods>,
    class_methods: ListAt<Methods>,
    protocols: ListAt<GnuProtocols<Protocol>>,
    instance_properties: ListAt<Properties>,
    class_properties: ListAt<Properties>,
}

#[repr(C)]
struct Protocol {
    _isa_and_name: [usize; 2],
    parents: ListAt<GnuProtocols<Protocol>>,
    methods: [ListAt<Descriptions>; 4],
    /// Required and optional for instances, then for the class.
    properties: [ListAt<Properties>; 4],
}

#[repr(C)]
struct Alias {
    name: Name,
    class: Option<&'static Option<ClassRef>>,
}

pub fn load(image: &'static Image) {
    let address = ptr::from_ref(image).addr();
    // ORDERING: the dynamic loader runs one image's constructors at a time.
    match image.version.swap(LOADED, Relaxed) {
        0 => {}
        LOADED => return,
        version => stop_at_unknown_version(address, "__objc_load", version),
    }
    let missing_superclasses = missing_superclasses(address, image.classes.entries());
    let mut reader = Reader::begin(address, Dialect::Gnustep);
    reader.class_references = image.class_references.entries();
    reader.selectors.expect(image.selectors.entries().len());
    image.selectors.entries().iter().for_each(|selector| _ = reader.selectors.adopt(selector, reader.dialect));
    image.protocols.entries().pointers().for_each(|protocol| _ = reader.protocol(protocol));
    reader.redirect_protocols(image.protocol_references.entries());
    for &class in image.classes.entries().iter().flatten() {
        if missing_superclasses.contains_key(&superclass_word(class)) {
            reader.add_absent(class);
        } else {
            read_class(&mut reader, class);
        }
    }
    for alias in image.aliases.entries().iter() {
        if let (Some(name), Some(&Some(class))) = (alias.name, alias.class) {
            reader.add(Reference::At(class), Draft::Alias(name));
        }
    }
    reader.add_literals(image.strings.entries());
    image.categories.entries().iter().for_each(|category| read_category(&mut reader, category));
    reader.finish();
}

fn superclass_word(class: ClassRef) -> usize {
    ptr::from_ref(&class.raw().superclass).addr()
}

/// The superclass words that refer to a missing weak import. This format does not mark root classes,
/// so only the relocations tell such a null from a root's.
fn missing_superclasses(image: usize, classes: List<Option<ClassRef>>) -> Map<usize, ()> {
    let apparent_roots = classes.iter().flatten().filter(|class| Reference::superclass_of(class.raw()).is_none());
    bound_to_symbols(image, &apparent_roots.map(|&class| (superclass_word(class), ())).collect())
}

fn read_class(reader: &mut Reader, class: ClassRef) {
    let Some(name) = name_of(class).filter(|&name| reader.defines(class, name)) else { return };
    // SAFETY: this image defines the class, so it and its metaclass are in this format.
    let [own, meta] = [class, class.metaclass()].map(|half| unsafe { &*half.as_ptr().cast::<Class>() });
    let members = Members {
        instance_side: read_side(reader, &own.methods, &own.properties),
        class_side: read_side(reader, &meta.methods, &meta.properties),
        protocols: reader.protocols(own.protocols.entries()),
        loads_in_pool: false,
        dialect: reader.dialect,
    };
    let ivars = own.ivars.entries();
    let placement = Placement::Relative { own_size: own.size.unsigned_abs(), mirrors: List::default() };
    let draft = ClassDraft { class, name, members, ivars, placement, layouts: [None; 2], has_gcc_abi: false };
    reader.add_class(Reference::superclass_of(&own.raw), draft);
}

fn read_category(reader: &mut Reader, category: &Category) {
    let Some(class_name) = category.class_name else { return };
    let members = Members {
        instance_side: read_side(reader, &category.instance_methods, &category.instance_properties),
        class_side: read_side(reader, &category.class_methods, &category.class_properties),
        protocols: reader.protocols(category.protocols.entries()),
        loads_in_pool: false,
        dialect: reader.dialect,
    };
    reader.add(Reference::Named(class_name), Draft::Category(Box::new(members), None));
}

/// Callers parse a method's types, so they get the selector's, which have no class names in them.
fn describe(reader: &mut Reader, selector: &'static RawSelector, extended_types: Name) -> MethodDescription {
    let selector = reader.selectors.adopt(selector, reader.dialect).expect("a method has a name");
    MethodDescription { name: selector.canonical(), types: selector.types().or(extended_types), extended_types }
}

fn read_side(reader: &mut Reader, methods: &ListAt<Methods>, properties: &ListAt<Properties>) -> Side {
    let convert = |entry: MethodEntry| {
        let description = describe(reader, entry.selector, entry.extended_types);
        Method::new(description.name, entry.imp, description.types)
    };
    // SAFETY: method lists are writable, and each has one owner, which is read once.
    Side { methods: unsafe { rewrite_methods(methods.entries(), convert) }, properties: properties.entries() }
}

impl CompiledProtocol for Protocol {
    fn contents(&self, reader: &mut Reader) -> Contents {
        let [required, optional, class_required, class_optional] = self.properties.each_ref().map(ListAt::entries);
        Contents::compiled(
            reader.protocols(self.parents.entries()),
            self.methods.each_ref().map(|list| {
                list.entries().iter().map(|entry| describe(reader, entry.selector, entry.extended_types)).collect()
            }),
            [required, class_required, optional, class_optional],
        )
    }
}
