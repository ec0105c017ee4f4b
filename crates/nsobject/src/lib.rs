//! `NSObject` and its few companions, for programs without a Foundation.
//!
//! To the runtime this is one more image of the gnustep-2 ABI: static metadata, a constructor that
//! hands it over, and methods that call only exported functions.
//!
//! Nothing here panics or allocates through Rust, which keeps the standard library out of the
//! binary. Every method is `C-unwind`, since any message that it sends may throw.

#[macro_use]
mod metadata;

mod block;
mod literals;
mod object;
mod pool;
mod protocols;
mod runtime;
mod selectors;
mod string;
mod utf8_copies;

#[path = "../../../src/arch/alias.rs"]
mod alias;
#[allow(dead_code, reason = "the runtime uses the rest")]
#[path = "../../../src/sys/tsan.rs"]
mod tsan;
#[path = "../../../src/sys/weak_import.rs"]
mod weak_import;

use metadata::{ClassRecord, Image, Section};

static mut CLASSES: [*mut ClassRecord; 7] = [
    &raw mut object::CLASS,
    &raw mut pool::CLASS,
    &raw mut string::CLASS,
    &raw mut string::INLINE_CLASS,
    &raw mut literals::CLASS,
    &raw mut literals::CF_CLASS,
    &raw mut literals::TAGGED_CLASS,
];

static mut IMAGE: Image = Image {
    version: 0,
    selectors: Section::of(&raw mut selectors::RECORDS),
    classes: Section::of(&raw mut CLASSES),
    class_references: Section::EMPTY,
    categories: Section::EMPTY,
    protocols: Section::of(&raw mut protocols::RECORDS),
    protocol_references: Section::EMPTY,
    class_aliases: Section::EMPTY,
    constant_strings: Section::EMPTY,
};

/// In a static link the priority puts this before the program's constructors, which start at 101.
#[used]
#[unsafe(link_section = ".init_array.00100")]
static CONSTRUCTOR: extern "C-unwind" fn() = register;

extern "C-unwind" fn register() {
    // SAFETY: the image describes static records in the gnustep-2 layout, and this runs once.
    unsafe { runtime::__objc_load(&raw mut IMAGE) };
    // SAFETY: the library has just been loaded.
    unsafe {
        literals::register_tag();
        block::adopt_classes();
    }
}
