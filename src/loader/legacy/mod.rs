//! The format of gcc, and of clang's gcc, gnustep-1 and objfw ABIs: one call for each source file.
//!
//! clang appends fields to gcc's classes and protocols, which must not be read from gcc's own.

mod ivars;
mod properties;

use super::class_name::name_of;
use super::draft::{ClassDraft, Draft, Members, Reference, Side};
use super::members::CompiledProtocol;
use super::placement::Placement;
use super::reader::{Reader, stop_at_unknown_version};
use super::records::{GnuProtocols, ListAt, Name, NamedMethod, list_header};
use crate::compat::dialect::Dialect;
use crate::compat::objfw;
use crate::model::class::RawClass;
use crate::model::protocol::{Contents, MethodDescription};
use crate::model::selector::RawSelector;
use crate::model::{ClassRef, Id, List, Protocol};
use crate::sys::{Text, image};
use ivars::{Bitmap, Ivars};
use properties::Properties;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The version of the gcc ABI. Those after it have non-fragile ivars.
const GCC_VERSION: u64 = 8;
const LAST_VERSION: u64 = 10;
/// In a class's flags word: a [`ClangClass`] follows.
const HAS_CLANG_FIELDS: u64 = 0x10;
/// clang lists a file's protocols in a category on this class, which does not exist.
const PROTOCOL_HOLDER: &[u8] = b"__ObjC_Protocol_Holder_Ugly_Hack";

#[repr(C)]
pub struct Module {
    version: u64,
    _size: usize,
    _file_name: Name,
    symbols: Option<NonNull<Symbols>>,
}

/// Followed by pointers: to each class, to each category, and to the lists of constants.
#[repr(C)]
struct Symbols {
    /// gcc leaves this zero.
    _selector_count: usize,
    selectors: Option<NonNull<RawSelector>>,
    class_count: u16,
    category_count: u16,
}

list_header!(Methods of NamedMethod { _next: usize, count: i32 });
list_header!(Descriptions of Description { count: i32 });

#[repr(C)]
pub struct Description {
    name: Text<'static>,
    types: Name,
}

/// Its superclass word is a name.
#[repr(C)]
struct Class {
    raw: RawClass,
    /// With non-fragile ivars, minus the size of the class's own.
    size: isize,
    ivars: ListAt<Ivars>,
    methods: ListAt<Methods>,
    _for_the_runtime: [usize; 3],
    protocols: ListAt<GnuProtocols<GccProtocol>>,
    _unused: usize,
}

#[repr(C)]
struct ClangClass {
    _common: Class,
    _version: usize,
    offset_variables: Option<NonNull<Option<&'static AtomicI32>>>,
    properties: ListAt<Properties>,
    strong_ivars: Bitmap,
    weak_ivars: Bitmap,
}

#[repr(C)]
struct Category {
    _name: Name,
    class_name: Text<'static>,
    instance_methods: ListAt<Methods>,
    class_methods: ListAt<Methods>,
    protocols: ListAt<GnuProtocols<GccProtocol>>,
}

#[repr(C)]
struct GccProtocol {
    _isa_and_name: [usize; 2],
    parents: ListAt<GnuProtocols<GccProtocol>>,
    methods: [ListAt<Descriptions>; 2],
}

#[repr(C)]
struct ClangProtocol {
    _isa_and_name: [usize; 2],
    parents: ListAt<GnuProtocols<ClangProtocol>>,
    methods: [ListAt<Descriptions>; 4],
    /// Required, then optional.
    properties: [ListAt<Properties>; 2],
}

/// Followed by objects, up to a null.
#[repr(C)]
struct Constants {
    class_name: Text<'static>,
}

/// The addresses of the entries before the first whose first word is null.
///
/// # Safety
/// `start` is null, or such an array in an image.
unsafe fn terminated<T: 'static>(start: Option<NonNull<T>>) -> List<T> {
    // SAFETY: the caller's promise.
    start.map_or_else(List::default, |start| unsafe {
        List::new(
            start,
            size_of::<T>(),
            (0..).take_while(|&index| start.add(index).cast::<usize>().read() != 0).count(),
        )
    })
}

struct File {
    reader: Reader,
    has_fragile_ivars: bool,
    is_from_clang: bool,
}

impl Module {
    pub fn has_gcc_abi(&self) -> bool {
        self.version == GCC_VERSION
    }
}

pub fn load(module: &'static Module) {
    let address = ptr::from_ref(module).addr();
    if !(GCC_VERSION..=LAST_VERSION).contains(&module.version) {
        stop_at_unknown_version(address, "__objc_exec_class", module.version);
    }
    let Some(symbols) = module.symbols else { return };
    // SAFETY: that is how compilers lay the table out.
    let (selectors, classes, categories, constants) = unsafe {
        let Symbols { selectors, class_count, category_count, .. } = *symbols.as_ref();
        let classes = symbols.add(1).cast::<ClassRef>();
        let categories = classes.add(class_count.into()).cast::<&Category>();
        let constants = categories.add(category_count.into()).cast::<Option<NonNull<NonNull<Constants>>>>();
        (
            terminated(selectors),
            List::new(classes, size_of::<usize>(), class_count.into()),
            List::new(categories, size_of::<usize>(), category_count.into()),
            terminated(constants.read()),
        )
    };
    if is_from_displaced_runtime(address, classes) {
        return;
    }
    let mut reader = Reader::begin(address, if module.has_gcc_abi() { Dialect::Gcc } else { Dialect::Gnustep });
    selectors.iter().for_each(|selector| _ = reader.selectors.adopt(selector, reader.dialect));
    let is_from_clang = categories.iter().any(|category| category.class_name.bytes() == PROTOCOL_HOLDER);
    let mut file = File { reader, has_fragile_ivars: module.has_gcc_abi(), is_from_clang };
    classes.iter().filter(|&&class| objfw::note_listed_class(class)).for_each(|&class| file.read_class(class));
    constants.iter().for_each(|&list| file.read_constants(list));
    categories.iter().for_each(|category| file.read_category(category));
    file.reader.reorder_early_categories();
    file.reader.finish_file();
}

/// GCC's runtime or ObjFW's stays loaded when this one is preloaded. Each of their files that has a
/// class defines one that this runtime has too.
fn is_from_displaced_runtime(module: usize, classes: List<ClassRef>) -> bool {
    let is_built_in = |name: Text<'_>| matches!(name.bytes(), b"Object" | b"Protocol" | b"NXConstantString");
    classes.iter().any(|&class| name_of(class).is_some_and(is_built_in))
        && [c"libobjc.so.4", c"libobjfwrt.so.1"].into_iter().any(|soname| image::has_soname(module, soname))
}

impl File {
    fn read_class(&mut self, class: ClassRef) {
        let Some(name) = name_of(class).filter(|&name| self.reader.defines(class, name)) else { return };
        // SAFETY: this image defines the class, so it and its metaclass are in this format, and
        // their flags say whether clang's fields follow.
        let [(own, own_extra), (meta, meta_extra)] = [class, class.metaclass()].map(|half| unsafe {
            let is_extended = half.raw().flags.load(Relaxed) & HAS_CLANG_FIELDS != 0;
            (&*half.as_ptr().cast::<Class>(), is_extended.then(|| &*half.as_ptr().cast::<ClangClass>()))
        });
        let members = Members {
            instance_side: self.read_side(&own.methods, own_extra),
            class_side: self.read_side(&meta.methods, meta_extra),
            protocols: self.protocols(own.protocols.entries()),
            loads_in_pool: false,
            dialect: self.reader.dialect,
        };
        let ivars =
            ivars::convert(own.ivars.entries(), own_extra.map(|extra| [&extra.strong_ivars, &extra.weak_ivars]));
        let placement = if self.has_fragile_ivars || own.size > 0 {
            Placement::Fixed { size: own.size.unsigned_abs() }
        } else {
            // SAFETY: clang lists one variable for each ivar.
            let list = |start| unsafe { List::new(start, size_of::<usize>(), ivars.len()) };
            let mirrors = own_extra.and_then(|extra| extra.offset_variables).map_or_else(List::default, list);
            Placement::Relative { own_size: own.size.unsigned_abs(), mirrors }
        };
        // SAFETY: until the class is installed, this word is null or a name.
        let superclass = unsafe { Text::from_ptr(own.raw.superclass.load(Relaxed).cast()) }.map(Reference::Named);
        self.reader.add_class(
            superclass,
            ClassDraft {
                class,
                name,
                members,
                ivars,
                placement,
                layouts: [None; 2],
                has_gcc_abi: self.has_fragile_ivars,
            },
        );
    }

    fn read_side(&mut self, methods: &ListAt<Methods>, extra: Option<&ClangClass>) -> Side {
        let properties = extra.map_or_else(List::default, |extra| properties::convert(extra.properties.entries()));
        Side { methods: self.reader.named_methods(methods.entries()), properties }
    }

    fn read_category(&mut self, category: &'static Category) {
        let protocols = self.protocols(category.protocols.entries());
        if category.class_name.bytes() == PROTOCOL_HOLDER {
            return;
        }
        let members = Members {
            instance_side: self.read_side(&category.instance_methods, None),
            class_side: self.read_side(&category.class_methods, None),
            protocols,
            loads_in_pool: false,
            dialect: self.reader.dialect,
        };
        let record = ptr::from_ref(category).expose_provenance();
        self.reader.add(Reference::Named(category.class_name), Draft::Category(Box::new(members), Some(record)));
    }

    fn protocols(&mut self, list: List<Option<NonNull<GccProtocol>>>) -> Vec<Protocol> {
        if !self.is_from_clang {
            return self.reader.protocols(list);
        }
        // SAFETY: the same pointers, to the longer records that clang emits.
        self.reader.protocols::<ClangProtocol>(unsafe { List::new(list.start().cast(), list.stride(), list.len()) })
    }

    fn read_constants(&mut self, list: NonNull<Constants>) {
        // SAFETY: the objects follow the name, up to a null.
        let (class_name, objects) = unsafe { (list.as_ref().class_name, terminated(Some(list.add(1).cast::<Id>()))) };
        if class_name.bytes() == b"Protocol" {
            // SAFETY: gcc lists each `@protocol()` of the file as an instance of this class.
            self.protocols(unsafe { List::new(objects.start().cast(), objects.stride(), objects.len()) });
            return;
        }
        // clang links a string to `NSConstantString` if there is one, whatever the list says.
        let classless: Vec<_> = objects.iter().flatten().copied().filter(|&it| !self.reader.add_literal(it)).collect();
        if !classless.is_empty() {
            self.reader.add(Reference::Named(class_name), Draft::Constants(classless));
        }
    }
}

fn describe(reader: &mut Reader, list: &ListAt<Descriptions>) -> Vec<MethodDescription> {
    list.entries().iter().map(|method| reader.describe_method(method.name, method.types)).collect()
}

impl CompiledProtocol for GccProtocol {
    fn contents(&self, reader: &mut Reader) -> Contents {
        let [instance, class] = self.methods.each_ref().map(|list| describe(reader, list));
        let parents = reader.protocols(self.parents.entries());
        Contents::compiled(parents, [instance, class, Vec::new(), Vec::new()], [List::default(); 4])
    }
}

impl CompiledProtocol for ClangProtocol {
    fn contents(&self, reader: &mut Reader) -> Contents {
        let methods = self.methods.each_ref().map(|list| describe(reader, list));
        let [required, optional] = self.properties.each_ref().map(|list| properties::convert(list.entries()));
        let parents = reader.protocols(self.parents.entries());
        Contents::compiled(parents, methods, [required, List::default(), optional, List::default()])
    }
}
