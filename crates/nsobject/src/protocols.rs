//! The protocols `NSObject`, `NSCopying` and `NSMutableCopying`, as `<objc/NSObject.h>` has them.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use crate::metadata::ListAddress;
use crate::runtime::Sel;
use crate::selectors::Message;

#[repr(C)]
pub struct ProtocolRecord {
    format: usize,
    name: *const c_char,
    protocols: ListAddress,
    methods: ListAddress,
    class_methods: ListAddress,
    optional_methods: ListAddress,
    optional_class_methods: ListAddress,
    properties: ListAddress,
    optional_properties: ListAddress,
    class_properties: [ListAddress; 2],
}

impl ProtocolRecord {
    const fn new(name: &'static CStr, methods: ListAddress) -> Self {
        Self {
            format: 4,
            name: name.as_ptr(),
            protocols: null_mut(),
            methods,
            class_methods: null_mut(),
            optional_methods: null_mut(),
            optional_class_methods: null_mut(),
            properties: null_mut(),
            optional_properties: null_mut(),
            class_properties: [null_mut(); 2],
        }
    }
}

#[repr(C)]
struct Description {
    selector: Sel,
    types: *const c_char,
}

#[repr(C)]
struct DescriptionList<const N: usize> {
    count: i32,
    stride: i32,
    entries: [Description; N],
}

macro_rules! descriptions {
    ($($selector:ident),* $(,)?) => {{
        const COUNT: usize = [$(Message::$selector),*].len();
        static mut LIST: DescriptionList<COUNT> = DescriptionList {
            count: COUNT as i32,
            stride: size_of::<Description>() as i32,
            entries: [$(Description {
                selector: Message::$selector.sel(),
                types: Message::$selector.types(),
            }),*],
        };
        (&raw mut LIST).cast()
    }};
}

#[repr(C)]
struct Property {
    name: *const c_char,
    attributes: *const c_char,
    encoding: *const c_char,
    getter: Sel,
    setter: Sel,
}

const fn read_only(
    name: &'static CStr,
    attributes: &'static CStr,
    encoding: &'static CStr,
    getter: Message,
) -> Property {
    Property {
        name: name.as_ptr(),
        attributes: attributes.as_ptr(),
        encoding: encoding.as_ptr(),
        getter: getter.sel(),
        setter: Sel::NULL,
    }
}

#[repr(C)]
pub struct PropertyList<const N: usize> {
    count: i32,
    stride: i32,
    next: ListAddress,
    entries: [Property; N],
}

const fn properties<const N: usize>(entries: [Property; N]) -> PropertyList<N> {
    PropertyList { count: N as i32, stride: size_of::<Property>() as i32, next: null_mut(), entries }
}

const COPIED_STRING: &CStr = cr#"T@"NSString",R,C"#;
const HASH: Property = read_only(c"hash", c"TQ,R", c"Q", Message::Hash);
const SUPERCLASS: Property = read_only(c"superclass", c"T#,R", c"#", Message::Superclass);
const DESCRIPTION: Property = read_only(c"description", COPIED_STRING, c"@", Message::Description);
const DEBUG_DESCRIPTION: Property = read_only(c"debugDescription", COPIED_STRING, c"@", Message::DebugDescription);

static mut REQUIRED_PROPERTIES: PropertyList<3> = properties([HASH, SUPERCLASS, DESCRIPTION]);
static mut OPTIONAL_PROPERTIES: PropertyList<1> = properties([DEBUG_DESCRIPTION]);

/// The properties that the class `NSObject` gets by adopting its protocol.
pub static mut OBJECT_PROPERTIES: PropertyList<4> = properties([HASH, SUPERCLASS, DESCRIPTION, DEBUG_DESCRIPTION]);

/// Indexes [`RECORDS`].
#[derive(Clone, Copy)]
pub enum Protocol {
    Object,
    Copying,
}

pub static mut RECORDS: [ProtocolRecord; 3] = [
    ProtocolRecord {
        optional_methods: descriptions![DebugDescription],
        properties: (&raw mut REQUIRED_PROPERTIES).cast(),
        optional_properties: (&raw mut OPTIONAL_PROPERTIES).cast(),
        ..ProtocolRecord::new(
            c"NSObject",
            descriptions![
                IsEqual,
                Hash,
                Superclass,
                Class,
                This,
                PerformSelector,
                PerformSelectorWithObject,
                PerformSelectorWithObjects,
                IsProxy,
                IsKindOfClass,
                IsMemberOfClass,
                ConformsToProtocol,
                RespondsToSelector,
                Retain,
                Release,
                Autorelease,
                RetainCount,
                Zone,
                Description,
            ],
        )
    },
    ProtocolRecord::new(c"NSCopying", descriptions![CopyWithZone]),
    ProtocolRecord::new(c"NSMutableCopying", descriptions![MutableCopyWithZone]),
];

/// The protocol list of a class that adopts one.
#[repr(C)]
pub struct Adoption {
    next: ListAddress,
    count: usize,
    protocol: *mut ProtocolRecord,
}

impl Adoption {
    pub const fn of(protocol: Protocol) -> Self {
        Self {
            next: null_mut(),
            count: 1,
            protocol: (&raw mut RECORDS).cast::<ProtocolRecord>().wrapping_add(protocol as usize),
        }
    }
}
