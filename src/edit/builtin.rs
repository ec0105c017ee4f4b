//! The classes that the runtime defines: GCC's `Object`, `Protocol` and `NXConstantString`, and
//! those of blocks.

use super::hierarchy::{self, Blueprint, Extent};
use crate::blocks;
use crate::compat::block_classes;
use crate::compat::symbols::{class_symbols, ivar_symbols};
use crate::dispatch::send;
use crate::memory::{counter::own_counter, instance};
use crate::model::block::Block;
use crate::model::class::OwnClass;
use crate::model::ivar::Ownership;
use crate::model::protocol::{PROTOCOL_CLASS, RawProtocol};
use crate::model::record::ClassState;
use crate::model::selector::Selectors;
use crate::model::{
    ClassRef, Counting, Flags, Id, Imp, Ivar, List, Method, Object, Protocol, Runtime, Sel, known, registry,
};
use crate::sys::Text;
use memoffset::offset_of;
use std::ffi::{CStr, c_char, c_void};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

#[unsafe(export_name = "_OBJC_CLASS_Object")]
static OBJECT: OwnClass = OwnClass::new(&raw const OBJECT_METACLASS);
#[unsafe(export_name = "_OBJC_METACLASS_Object")]
static OBJECT_METACLASS: OwnClass = OwnClass::new(ptr::null());
class_symbols!("Object", OBJECT, OBJECT_METACLASS);

#[unsafe(export_name = "_OBJC_CLASS_NXConstantString")]
static STRING: OwnClass = OwnClass::new(&raw const STRING_METACLASS);
#[unsafe(export_name = "_OBJC_METACLASS_NXConstantString")]
static STRING_METACLASS: OwnClass = OwnClass::new(ptr::null());
class_symbols!("NXConstantString", STRING, STRING_METACLASS);

ivar_symbols!("Object.isa", "#", 0);
ivar_symbols!("NXConstantString.c_string", "*", offset_of!(ConstantString, bytes));
ivar_symbols!("NXConstantString.len", "I", offset_of!(ConstantString, len));

static STAND_INS: [OwnClass; 2] =
    [OwnClass::new(&raw const STAND_IN_METACLASSES[0]), OwnClass::new(&raw const STAND_IN_METACLASSES[1])];
static STAND_IN_METACLASSES: [OwnClass; 2] = [const { OwnClass::new(ptr::null()) }; 2];

static ANY_BLOCK: OwnClass = OwnClass::new(&raw const ANY_BLOCK_METACLASS);
static ANY_BLOCK_METACLASS: OwnClass = OwnClass::new(ptr::null());

#[repr(C)]
struct ConstantString {
    isa: ClassRef,
    bytes: *const c_char,
    len: u32,
}

extern "C" fn class_of(object: Object, _: Sel) -> ClassRef {
    object.as_class().unwrap_or_else(|| object.class().visible())
}

extern "C" fn itself(object: Object, _: Sel) -> Object {
    object
}

extern "C" fn is_identical(object: Object, _: Sel, other: Id) -> bool {
    Some(object) == other
}

extern "C-unwind" fn alloc(class: ClassRef, _: Sel) -> Id {
    instance::create(class, 0)
}

extern "C-unwind" fn new(class: Object, _: Sel) -> Id {
    // SAFETY: both take no arguments and return an object.
    unsafe { send(send::<Id>(class, known::ALLOC)?, known::INIT) }
}

extern "C-unwind" fn free(object: Object, _: Sel) -> Id {
    if own_counter(object).is_some() {
        // SAFETY: the sender is done with an instance that `+alloc` made.
        unsafe { instance::dispose(object) };
    }
    None
}

extern "C" fn is_same_protocol(protocol: Protocol, _: Sel, other: Id) -> bool {
    other.and_then(Protocol::from_object) == Some(protocol)
}

extern "C" fn string_bytes(string: &ConstantString, _: Sel) -> *const c_char {
    string.bytes
}

extern "C" fn string_length(string: &ConstantString, _: Sel) -> u32 {
    string.len
}

/// Lets a `copy` property hold a block when there is no root class library.
extern "C-unwind" fn copy_block(block: Block, _: Sel) -> Option<Block> {
    blocks::copy(block)
}

type MethodRow = (&'static CStr, &'static CStr, *const c_void);

fn with_methods(rows: &[MethodRow]) -> ClassState {
    let mut selectors = Selectors::lock();
    let method = |&(name, types, code): &MethodRow| {
        Method::new(selectors.intern(Text::new(name)), Imp::of(code), Some(Text::new(types)))
    };
    let mut state = ClassState::default();
    state.methods.add_list(List::leak(rows.iter().map(method).collect()));
    state
}

fn with_ivars(mut state: ClassState, rows: &[(&'static CStr, &'static CStr, usize, usize)]) -> ClassState {
    let ivar = |&(name, types, offset, size): &(&'static CStr, &'static CStr, usize, usize)| {
        let offset = Box::leak(Box::new(AtomicI32::new(offset as i32)));
        Ivar::new(Some(Text::new(name)), Some(Text::new(types)), offset, size as u32, size, Ownership::Unknown)
    };
    state.ivars.push(List::leak(rows.iter().map(ivar).collect()));
    state
}

fn define(runtime: &mut Runtime, blueprint: Blueprint) {
    let (class, name) = (blueprint.class, blueprint.name);
    blueprint.install(runtime);
    // Nothing else has been registered yet, so the name is free.
    let _ = registry::claim_name(runtime, name, class);
}

pub fn install(runtime: &mut Runtime) {
    install_gcc_classes(runtime);
    block_classes::find_interposed();
    let any_block = Blueprint::empty(runtime, ANY_BLOCK.class(), Text::new(c"_NSBlock"), None, Flags::NONE);
    let instance_side = with_methods(&[(c"copy", c"@16@0:8", copy_block as _)]);
    let class_side = with_methods(&[(c"class", c"#16@0:8", itself as _)]);
    define(runtime, Blueprint { instance_side, class_side, ..any_block });
    for (class, name, counting) in [
        (&block_classes::STACK, c"_NSConcreteStackBlock", Counting::StackBlock),
        (&block_classes::HEAP, c"_NSConcreteMallocBlock", Counting::HeapBlock),
        (&block_classes::GLOBAL, c"_NSConcreteGlobalBlock", Counting::Immortal),
        (&block_classes::AUTO, c"_NSConcreteAutoBlock", Counting::Immortal),
        (&block_classes::FINALIZING, c"_NSConcreteFinalizingBlock", Counting::Immortal),
    ] {
        let flags = Flags::NONE.with_counting(counting);
        define(runtime, Blueprint::empty(runtime, class.class(), Text::new(name), Some(ANY_BLOCK.class()), flags));
    }
}

fn install_gcc_classes(runtime: &mut Runtime) {
    const RETURNS_OBJECT: &CStr = c"@16@0:8";
    const COMPARES: &CStr = c"C24@0:8@16";
    let root = unless_redefined(&OBJECT, &STAND_INS[0]);
    let object = Blueprint {
        instance_side: with_ivars(
            with_methods(&[
                (c"class", c"#16@0:8", class_of as _),
                (c"isEqual:", COMPARES, is_identical as _),
                (c"init", RETURNS_OBJECT, itself as _),
                (c"free", RETURNS_OBJECT, free as _),
            ]),
            &[(c"isa", c"#", 0, size_of::<ClassRef>())],
        ),
        class_side: with_methods(&[(c"alloc", RETURNS_OBJECT, alloc as _), (c"new", RETURNS_OBJECT, new as _)]),
        ..Blueprint::empty(runtime, root, Text::new(c"Object"), None, Flags::PLAIN_MALLOC)
    };
    define(runtime, object);
    let constant =
        |runtime: &Runtime, class, name, flags| Blueprint::empty(runtime, class, Text::new(name), Some(root), flags);
    let protocol = Blueprint {
        instance_side: with_methods(&[(c"isEqual:", COMPARES, is_same_protocol as _)]),
        extent: Extent::of_size(size_of::<RawProtocol>()),
        ..constant(runtime, PROTOCOL_CLASS.class(), c"Protocol", Flags::NONE.with_counting(Counting::Immortal))
    };
    define(runtime, protocol);
    let string = Blueprint {
        instance_side: with_ivars(
            with_methods(&[(c"cString", c"r*16@0:8", string_bytes as _), (c"length", c"I16@0:8", string_length as _)]),
            &[
                (c"c_string", c"*", offset_of!(ConstantString, bytes), size_of::<usize>()),
                (c"len", c"I", offset_of!(ConstantString, len), size_of::<u32>()),
            ],
        ),
        extent: Extent::of_size(size_of::<ConstantString>()),
        ..constant(runtime, unless_redefined(&STRING, &STAND_INS[1]), c"NXConstantString", Flags::LITERAL_CLASS)
    };
    define(runtime, string);
}

/// Whether a program's own class of the same name replaces `class`, with no warning.
pub fn gives_way(class: ClassRef) -> bool {
    [&OBJECT, &STRING].into_iter().chain(&STAND_INS).any(|own| own.class() == class)
}

/// A program that defines a class of the same name may have taken over the symbol.
fn unless_redefined(exported: &'static OwnClass, stand_in: &'static OwnClass) -> ClassRef {
    let is_ours = exported.class().raw().name.load(Relaxed).is_null();
    if is_ours { exported.class() } else { stand_in.class() }
}

/// Puts the block classes under `root`. False if they already have one.
pub fn give_blocks_a_root(root: ClassRef) -> bool {
    ANY_BLOCK.class().superclass().is_none() && hierarchy::move_below(ANY_BLOCK.class(), root)
}

/// Gives the block classes the names that they have in Apple's runtime.
pub fn give_blocks_apple_names(runtime: &mut Runtime) {
    rename(runtime, ANY_BLOCK.class(), c"NSBlock");
    rename_blocks(runtime, [c"__NSStackBlock__", c"__NSMallocBlock__", c"__NSGlobalBlock__"]);
}

/// Takes names for the classes of stack, heap and global blocks.
pub(super) fn rename_blocks(runtime: &mut Runtime, names: [&'static CStr; 3]) {
    for (class, name) in [&block_classes::STACK, &block_classes::HEAP, &block_classes::GLOBAL].into_iter().zip(names) {
        rename(runtime, class.class(), name);
    }
}

/// The old name still finds the class.
fn rename(runtime: &mut Runtime, class: ClassRef, name: &'static CStr) {
    if registry::claim_name(runtime, Text::new(name), class).is_ok() {
        [class, class.metaclass()].into_iter().for_each(|half| half.rename(Text::new(name)));
    }
}
