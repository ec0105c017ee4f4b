//! Apple's non-fragile format. Compilers emit no constructor for it, so `<objc/objc-apple-image.h>`
//! makes the call, with the bounds of the image's sections.

use super::class_name::{APPLE_NAME_OFFSET, apple_class_data, name_of};
use super::draft::{ClassDraft, Draft, Members, Reference, Side};
use super::members::CompiledProtocol;
use super::placement::Placement;
use super::reader::{ConstantString, Reader, stop_at_unknown_version};
use super::records::{ListAt, Name, NamedMethod, Section, list_header};
use crate::compat::dialect::Dialect;
use crate::model::ivar::Ownership;
use crate::model::protocol::{Contents, MethodDescription};
use crate::model::{ClassRef, Ivar, List, Property, word_layout};
use crate::sys::Text;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

const LOADED: u64 = u64::MAX;
const WORD: usize = size_of::<usize>();

/// `struct objc_apple_image`.
#[repr(C)]
pub struct Image {
    version: AtomicU64,
    selector_references: Section<Name>,
    message_references: Section<MessageReference>,
    protocols: Section<Option<NonNull<Protocol>>>,
    protocol_references: Section<Option<NonNull<Protocol>>>,
    classes: Section<Option<ClassRef>>,
    categories: Section<Option<&'static Category>>,
    class_references: Section<Option<ClassRef>>,
    _superclass_references: Section<Option<ClassRef>>,
    strings: Section<ConstantString>,
}

list_header!(Records<T> of T { stride: u32, count: u32 } stride);
list_header!(Protocols of Option<NonNull<Protocol>> { count: usize });

#[repr(C)]
struct MessageReference {
    _messenger: usize,
    selector: Name,
}

/// What the flags word of a class points to until it is loaded.
#[repr(C)]
struct ClassData {
    flags: u32,
    start: u32,
    size: u32,
    strong_layout: Name,
    name: Name,
    methods: ListAt<Records<NamedMethod>>,
    protocols: ListAt<Protocols>,
    ivars: ListAt<Records<IvarEntry>>,
    weak_layout: Name,
    properties: ListAt<Records<Property>>,
}

#[repr(C)]
struct IvarEntry {
    /// On x86_64 the low half of a 64-bit variable. None for an unnamed bit-field.
    offset: Option<&'static AtomicI32>,
    name: Name,
    types: Name,
    log2_alignment: u32,
    size: u32,
}

#[repr(C)]
struct Category {
    _name: Name,
    /// None if the class was imported weakly and is missing.
    class: Option<ClassRef>,
    instance_methods: ListAt<Records<NamedMethod>>,
    class_methods: ListAt<Records<NamedMethod>>,
    protocols: ListAt<Protocols>,
    instance_properties: ListAt<Records<Property>>,
    class_properties: ListAt<Records<Property>>,
}

#[repr(C)]
pub struct Protocol {
    _isa_and_name: [usize; 2],
    parents: ListAt<Protocols>,
    methods: [ListAt<Records<NamedMethod>>; 4],
    instance_properties: ListAt<Records<Property>>,
    _size_and_flags: [u32; 2],
    /// One for each method, in the order of the lists.
    extended_types: Option<NonNull<Name>>,
    _demangled_name: Name,
    class_properties: ListAt<Records<Property>>,
}

impl Image {
    /// The start-up object is also linked into images of other formats, and into plain C.
    fn is_empty(&self) -> bool {
        let references = self.selector_references.entries().len()
            + self.message_references.entries().len()
            + self.class_references.entries().len();
        let definitions =
            self.protocols.entries().len() + self.classes.entries().len() + self.categories.entries().len();
        references + definitions + self.strings.entries().len() == 0
    }
}

pub fn load(image: &'static Image) {
    let address = ptr::from_ref(image).addr();
    // ORDERING: the dynamic loader runs one image's constructors at a time.
    match image.version.swap(LOADED, Relaxed) {
        0 if image.is_empty() => return,
        0 => {}
        LOADED => return,
        version => stop_at_unknown_version(address, "__objc_load_apple", version),
    }
    let mut reader = Reader::begin(address, Dialect::Apple);
    reader.class_references = image.class_references.entries();
    let in_message = |reference: NonNull<MessageReference>| {
        // SAFETY: a field of the record.
        unsafe { reference.byte_add(memoffset::offset_of!(MessageReference, selector)).cast::<Name>() }
    };
    for reference in image
        .selector_references
        .entries()
        .pointers()
        .chain(image.message_references.entries().pointers().map(in_message))
    {
        // SAFETY: a reference is writable and starts as its name. No code of its image has run yet.
        unsafe {
            reference.cast().write(reference.read().map(|name| reader.selectors.intern(name).insist_on_canonical()))
        };
    }
    reader.protocols(image.protocols.entries());
    reader.redirect_protocols(image.protocol_references.entries());
    image.classes.entries().iter().flatten().for_each(|&class| read_class(&mut reader, class));
    reader.add_literals(image.strings.entries());
    image.categories.entries().iter().flatten().for_each(|category| read_category(&mut reader, category));
    reader.finish();
}

/// None for a class of another format, or one that has been loaded.
fn data_of(class: ClassRef) -> Option<&'static ClassData> {
    const { assert!(memoffset::offset_of!(ClassData, name) == APPLE_NAME_OFFSET) };
    // SAFETY: the compiler laid the record out so, in an image that stays mapped.
    apple_class_data(class).map(|data| unsafe { data.cast().as_ref() })
}

fn read_class(reader: &mut Reader, class: ClassRef) {
    let Some(name) = name_of(class).filter(|&name| reader.defines(class, name)) else { return };
    let (Some(own), Some(meta)) = (data_of(class), data_of(class.metaclass())) else { return };
    let superclass = Reference::superclass_of(class.raw());
    if superclass.is_none() && !own.is_root() {
        return reader.add_absent(class);
    }
    let members = Members {
        instance_side: read_side(reader, &own.methods, &own.properties),
        class_side: read_side(reader, &meta.methods, &meta.properties),
        protocols: reader.protocols(own.protocols.entries()),
        loads_in_pool: true,
        dialect: reader.dialect,
    };
    let ivars = List::leak(own.ivars.entries().iter().filter_map(|ivar| own.convert_ivar(ivar)).collect());
    let placement = Placement::Sliding { start: own.start as usize, size: own.size as usize };
    let draft = ClassDraft {
        class,
        name,
        members,
        ivars,
        placement,
        layouts: [own.strong_layout, own.weak_layout],
        has_gcc_abi: false,
    };
    reader.add_class(superclass, draft);
}

impl ClassData {
    fn convert_ivar(&self, entry: &IvarEntry) -> Option<Ivar> {
        let offset = entry.offset?;
        // Layouts count from the first whole word of the class's own ivars.
        let word = (offset.load(Relaxed) as usize / WORD).checked_sub((self.start as usize).div_ceil(WORD));
        let is_in = |layout: Option<Text<'_>>| {
            let is_reference = entry.types.is_some_and(|types| !matches!(types.first_byte(), b'{' | b'('));
            is_reference && layout.zip(word).is_some_and(|(layout, word)| word_layout::contains(layout.bytes(), word))
        };
        let ownership = match (is_in(self.strong_layout), is_in(self.weak_layout)) {
            (true, _) => Ownership::Strong,
            (_, true) => Ownership::Weak,
            _ if self.is_arc() => Ownership::Unretained,
            _ => Ownership::Unknown,
        };
        let alignment = 1_usize.checked_shl(entry.log2_alignment).unwrap_or(WORD);
        Some(Ivar::new(entry.name, entry.types, offset, entry.size, alignment, ownership))
    }

    fn is_root(&self) -> bool {
        self.flags & 0x2 != 0
    }

    fn is_arc(&self) -> bool {
        self.flags & 0x80 != 0
    }
}

fn read_category(reader: &mut Reader, category: &Category) {
    let Some(class) = category.class else { return };
    let members = Members {
        instance_side: read_side(reader, &category.instance_methods, &category.instance_properties),
        class_side: read_side(reader, &category.class_methods, &category.class_properties),
        protocols: reader.protocols(category.protocols.entries()),
        loads_in_pool: true,
        dialect: reader.dialect,
    };
    reader.add(Reference::At(class), Draft::Category(Box::new(members), None));
}

fn read_side(
    reader: &mut Reader,
    methods: &ListAt<Records<NamedMethod>>,
    properties: &ListAt<Records<Property>>,
) -> Side {
    Side { methods: reader.named_methods(methods.entries()), properties: properties.entries() }
}

impl CompiledProtocol for Protocol {
    fn contents(&self, reader: &mut Reader) -> Contents {
        let lists = self.methods.each_ref().map(ListAt::entries);
        let count = lists.iter().map(|list| list.len()).sum();
        // SAFETY: the array has an entry for each method.
        let extended = self.extended_types.map_or_else(List::default, |start| unsafe { List::new(start, WORD, count) });
        let mut extended = extended.iter();
        let mut describe = |method: &NamedMethod| MethodDescription {
            extended_types: extended.next().copied().flatten(),
            ..reader.describe_method(method.name, method.types)
        };
        let methods = lists.map(|list| list.iter().map(&mut describe).collect());
        let properties =
            [self.instance_properties.entries(), self.class_properties.entries(), List::default(), List::default()];
        Contents::compiled(reader.protocols(self.parents.entries()), methods, properties)
    }
}
