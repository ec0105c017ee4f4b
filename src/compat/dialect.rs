//! Where runtimes disagree, a program gets what it was written for. [`Dialect::has`] is the table.
//!
//! A dialect comes from one of two facts. An image has the dialect of its ABI, if its headers or the
//! library that it was linked against agree, and passes it to its classes and protocols. Or the
//! headers choose an entry point, as they do for the queries in `api/apple_queries.rs`. An executable
//! that was built for libobjc2's answers keeps GCC's dialect out of its process.
//! `clang-fixtures/dialects/` pins each row, and runs GCC's on GCC's runtime too.

use crate::sys::image::{self, Image};
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

pub const GCC_SONAME: &CStr = c"libobjc.so.4";
/// libobjc2 has it too.
pub const OWN_SONAME: &CStr = c"libobjc.so.4.6";

/// The numbers are those of `<objc/objc-config.h>`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// libobjc2's. Also for ObjFW's ABI, and for whatever was built with headers that left no note.
    #[default]
    Gnustep = 1,
    Gcc = 2,
    Apple = 3,
}

#[derive(Clone, Copy)]
pub enum Behaviour {
    /// The first selector that an image has for a name and signature is the one that queries give.
    CompiledSelectorsComeFirst,
    /// The name of a method, in a class or in a protocol, carries the method's types.
    MethodNamesAreTyped,
    /// A resolver gets the very selector that was sent, with its types.
    ResolverGetsSentSelector,
    /// `class_getInstanceMethod` and its kin ask the resolver even if a Foundation has set its hook.
    QueriesAlwaysResolve,
    RespondsAsksResolver,
    RespondsRunsInitialize,
    /// A miss in `class_getInstanceMethod` runs a class's `+initialize`, and asks no resolver for a metaclass.
    InstanceQueryIsForInstances,
    /// A root class's metaclass also inherits the instance methods of `Object`.
    MetaclassesInheritObject,
    /// A metaclass adopts the protocols that its class was compiled with.
    MetaclassListsProtocols,
    /// An unanswered message goes to `-forward::`, or else to `-doesNotRecognize:`.
    OldForwardingMethods,
    /// `class_replaceMethod` gives the inherited implementation that it overrides.
    ReplaceReturnsInherited,
    ConformanceIsInherited,
    /// `protocol_getMethodDescription` searches the protocols that one adopts.
    DescriptionsAreInherited,
    /// `objc_getClassList` counts the classes that did not fit too.
    ClassListGivesTotal,
    /// `object_getInstanceVariable` and its kin pass a struct, union or array by its address.
    AggregateIvarsGoByAddress,
    /// Categories that were loaded before their class are attached after its own, the first last.
    EarliestCategoryWins,
    /// A category's `+load` runs before those of its class's subclasses.
    CategoriesLoadBeforeSubclasses,
    /// The `+load` methods of an image that one opens wait until that has returned.
    NestedLoadWaits,
    /// ARC's entry points send `-retain` and its kin once those of our `NSObject` have been replaced.
    ReplacedRootCountingIsSent,
    /// The `std::terminate` handler runs when an object is not caught.
    UncaughtObjectTerminates,
}

/// ORDERING: it guards no other data.
static HAS_APPLE_IMAGE: AtomicBool = AtomicBool::new(false);

impl Behaviour {
    /// For a row that no class or caller can decide. One image of Apple's dialect then decides for all.
    pub fn holds_for_process(self) -> bool {
        if HAS_APPLE_IMAGE.load(Relaxed) { Dialect::Apple } else { Dialect::Gnustep }.has(self)
    }
}

impl Dialect {
    #[inline(always)]
    pub fn has(self, behaviour: Behaviour) -> bool {
        use Behaviour::*;
        use Dialect::*;
        let dialects: &[Self] = match behaviour {
            CompiledSelectorsComeFirst => &[Gcc],
            MethodNamesAreTyped => &[Gcc],
            ResolverGetsSentSelector => &[Gcc],
            QueriesAlwaysResolve => &[Apple],
            RespondsAsksResolver => &[Apple],
            RespondsRunsInitialize => &[Gcc],
            InstanceQueryIsForInstances => &[Gcc],
            MetaclassesInheritObject => &[Gcc],
            MetaclassListsProtocols => &[Gcc],
            OldForwardingMethods => &[Gcc],
            ReplaceReturnsInherited => &[Gcc],
            ConformanceIsInherited => &[Gnustep],
            DescriptionsAreInherited => &[Gnustep, Apple],
            ClassListGivesTotal => &[Apple],
            AggregateIvarsGoByAddress => &[Gnustep],
            EarliestCategoryWins => &[Gcc],
            CategoriesLoadBeforeSubclasses => &[Gcc],
            NestedLoadWaits => &[Apple],
            ReplacedRootCountingIsSent => &[Apple],
            UncaughtObjectTerminates => &[Apple],
        };
        dialects.contains(&self)
    }

    /// Called for each image. Returns whether that changed [`Behaviour::holds_for_process`].
    pub fn join_process(self) -> bool {
        self == Self::Apple && !HAS_APPLE_IMAGE.swap(true, Relaxed)
    }

    pub fn from_number(number: u8) -> Self {
        [Self::Gcc, Self::Apple].into_iter().find(|&dialect| dialect as u8 == number).unwrap_or_default()
    }

    /// For metadata in a pinned image, in the format of this dialect's runtime. Do not call this
    /// under the runtime lock.
    pub fn in_image(self, image: &Image) -> Self {
        match self {
            Self::Gcc if has_gcc_dialect(image) => self,
            Self::Apple if self.is_noted_in(image) => self,
            _ => Self::Gnustep,
        }
    }

    /// For a class made at run time that has no compiled superclass. Do not call this under the
    /// runtime lock.
    pub fn of_executable() -> Self {
        Image::find_map(Some).and_then(|executable| chosen_by(&executable)).unwrap_or_default()
    }

    /// `<objc/objc-config.h>` writes the note.
    fn is_noted_in(self, image: &Image) -> bool {
        let mut note = *b"\x0b\0\0\0\x04\0\0\0objclibobjc-rs\0\0\0\0\0\0";
        note[24] = self as u8;
        image::has_note(image.span.start, &note)
    }
}

/// GCC's dialect or libobjc2's. None for an image that has no note and was linked against no runtime.
fn chosen_by(image: &Image) -> Option<Dialect> {
    let needs = |soname| image::needs(image.span.start, soname);
    if Dialect::Gcc.is_noted_in(image) {
        Some(Dialect::Gcc)
    } else if needs(OWN_SONAME) {
        Some(Dialect::Gnustep)
    } else {
        needs(GCC_SONAME).then_some(Dialect::Gcc)
    }
}

/// The executable asks about its libraries' classes too, so it can overrule them. A plug-in that has
/// made no choice follows it.
fn has_gcc_dialect(image: &Image) -> bool {
    /// An image registers file by file. This is the start of the last one, with the answer in bit 0.
    /// ORDERING: the word stands alone.
    static LAST: AtomicUsize = AtomicUsize::new(0);

    let (start, last) = (image.span.start, LAST.load(Relaxed));
    if last & !1 == start {
        return last & 1 != 0;
    }
    let of_executable = Image::find_map(Some).and_then(|executable| chosen_by(&executable));
    let answer = of_executable != Some(Dialect::Gnustep) && chosen_by(image).or(of_executable) == Some(Dialect::Gcc);
    LAST.store(start | usize::from(answer), Relaxed);
    answer
}
