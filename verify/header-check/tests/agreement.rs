//! The headers and the runtime agree on every exported name.

use header_check::{Program, Shape};
use std::collections::BTreeSet;
use std::hint::black_box;
use std::sync::LazyLock;
use std::{env, fs};

use Counterpart::{Extends, Same, StartOf};
use objc as _;

#[allow(warnings, clashing_extern_declarations, clippy::all, clippy::undocumented_unsafe_blocks)]
mod headers {
    include!(concat!(env!("OUT_DIR"), "/headers.rs"));
}

#[allow(warnings, clashing_extern_declarations, clippy::all, clippy::undocumented_unsafe_blocks)]
mod wrong {
    include!(concat!(env!("OUT_DIR"), "/wrong.rs"));
}

/// How a C struct relates to the runtime's.
enum Counterpart {
    Same(&'static str),
    /// The runtime's struct goes on after the public fields.
    StartOf(&'static str),
    /// The C struct goes on with fields that may be absent.
    Extends(&'static str),
    /// The runtime has no struct for it.
    None,
}

const STRUCTS: &[(&str, Counterpart)] = &[
    // No compiler emits this form.
    ("Block_basic", Counterpart::None),
    ("Block_descriptor", Extends("model::block::Descriptor")),
    ("Block_byref", Same("blocks::captures::SharedHeader")),
    ("Block_layout", Same("model::block::Literal")),
    ("objc_apple_image", Same("loader::apple::Image")),
    // It is compared as a part of the image.
    ("objc_apple_section", Counterpart::None),
    ("objc_condition", Same("api::gcc_locks::Condition")),
    ("objc_method_description", Same("api::protocols::Description")),
    ("objc_mutex", Same("api::gcc_locks::Mutex")),
    ("objc_object", StartOf("model::class::RawClass")),
    ("objc_property_attribute_t", Same("api::properties::Attribute")),
    ("objc_slot", Same("model::hooks::Slot")),
    ("objc_slot2", StartOf("model::method::Method")),
    ("objc_struct_layout", Same("api::encoding::StructLayout")),
    ("objc_super", Same("dispatch::messenger::Super")),
];

/// How the names start of the functions that pass any arguments on, and so have no Rust signature.
const MESSENGERS: &[&str] = &["objc_msgSend", "_objc_msgForward", "method_invoke"];

/// Parts of the names that only compiled code uses, and that no header declares.
const UNDECLARED: &[&str] = &[
    "CLASS_",
    "EHTYPE_",
    "IVAR_",
    "_ivar_offset_",
    "_ehtype_",
    "_empty_cache",
    "_fixup",
    "_load_inline",
    "_objc_foundation_",
    "_type_info",
];

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    // The runtime has set a hook that aborts, which would hide all failures but the first.
    drop(std::panic::take_hook());
    black_box((headers::symbols(), None::<&headers::Structs>));
    black_box((wrong::symbols(), None::<&wrong::Structs>));
    Program::parse(&fs::read(env::current_exe().unwrap()).unwrap()).unwrap()
});

fn declarations(module: &str) -> Vec<(&'static str, Shape)> {
    PROGRAM.targets_of(&format!("agreement::{module}::Symbols"))
}

fn wrong_declarations(module: &str) -> Vec<String> {
    let fault = |(name, declared): (&str, Shape)| match PROGRAM.definition(name) {
        None if MESSENGERS.iter().any(|start| name.starts_with(start)) => None,
        None => Some(format!("{name} has no Rust definition")),
        // Classes are declared without a layout.
        Some(_) if declared == Shape::Void => None,
        Some(defined) if declared.agrees_with(&defined) => None,
        Some(defined) => Some(format!("{name}\n  declared {declared:?}\n  defined  {defined:?}")),
    };
    declarations(module).into_iter().filter_map(fault).collect()
}

fn wrong_structs(module: &str) -> Vec<String> {
    let fault = |(name, declared): (&str, Shape)| {
        if declared == Shape::Void || name.contains("bindgen") {
            return None;
        }
        let (path, agree): (_, fn(&Shape, &Shape) -> bool) = match STRUCTS.iter().find(|(c, _)| *c == name) {
            Some((_, Same(path))) => (path, Shape::agrees_with),
            Some((_, StartOf(path))) => (path, Shape::is_start_of),
            Some((_, Extends(path))) => (path, |declared, defined| defined.is_start_of(declared)),
            Some((_, Counterpart::None)) => return None,
            None => return Some(format!("{name} is not listed in STRUCTS")),
        };
        let defined =
            PROGRAM.struct_at(&format!("objc_rlib::{path}")).unwrap_or_else(|| panic!("there is no struct {path}"));
        (!agree(&declared, &defined)).then(|| format!("{name}\n  declared {declared:?}\n  defined  {defined:?}"))
    };
    PROGRAM.fields_of(&format!("agreement::{module}::Structs")).into_iter().filter_map(fault).collect()
}

fn exports() -> BTreeSet<&'static str> {
    include_str!("../../../packaging/exports/libobjc.txt").lines().collect()
}

fn undeclared_exports(module: &str) -> Vec<String> {
    let declared: BTreeSet<_> = declarations(module).into_iter().map(|(name, _)| name).collect();
    let is_public = |name: &&str| !UNDECLARED.iter().any(|part| name.contains(part));
    (&exports() - &declared).into_iter().filter(is_public).map(String::from).collect()
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn prototypes_match_their_definitions() {
    assert_none(&wrong_declarations("headers"));
}

#[test]
fn structs_match_their_definitions() {
    assert_none(&wrong_structs("headers"));
}

#[test]
fn every_export_is_declared() {
    assert_none(&undeclared_exports("headers"));
}

#[test]
fn every_declaration_is_exported() {
    let exports = exports();
    let names = declarations("headers").into_iter().map(|(name, _)| name);
    assert_none(&names.filter(|name| !exports.contains(name)).map(String::from).collect::<Vec<_>>());
}

#[test]
fn each_planted_mistake_is_found() {
    let faults = wrong_declarations("wrong");
    assert_eq!(faults.len(), 11, "{faults:#?}");
    assert!(faults.iter().all(|fault| fault.contains("declared")), "{faults:#?}");
    assert!(wrong_structs("wrong").iter().any(|fault| fault.starts_with("objc_slot\n")));
    assert!(undeclared_exports("wrong").contains(&"objc_retain".to_owned()));
}
