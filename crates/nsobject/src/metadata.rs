//! The records of the gnustep-2 ABI, and macros that define them as clang would.
//!
//! They are all `static mut`, because the runtime completes them in place.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{null, null_mut};

use crate::runtime::Sel;

/// The address of a list of any length, or null for none.
pub type ListAddress = *mut c_void;

#[repr(C)]
pub struct Section {
    start: *mut c_void,
    stop: *mut c_void,
}

impl Section {
    pub const EMPTY: Self = Self { start: null_mut(), stop: null_mut() };

    pub const fn of<T, const N: usize>(entries: *mut [T; N]) -> Self {
        Self { start: entries.cast(), stop: entries.wrapping_add(1).cast() }
    }
}

#[repr(C)]
pub struct Image {
    pub version: i64,
    pub selectors: Section,
    pub classes: Section,
    pub class_references: Section,
    pub categories: Section,
    pub protocols: Section,
    pub protocol_references: Section,
    pub class_aliases: Section,
    pub constant_strings: Section,
}

#[repr(C)]
pub struct ClassRecord {
    pub metaclass: *mut ClassRecord,
    pub superclass: *mut ClassRecord,
    pub name: *const u8,
    pub version: i64,
    pub is_metaclass: i64,
    /// Minus the size of the class's own ivars.
    pub instance_size: isize,
    pub ivars: ListAddress,
    pub methods: ListAddress,
    pub reserved: [usize; 5],
    pub protocols: ListAddress,
    pub extensions: [usize; 2],
    pub properties: ListAddress,
}

impl ClassRecord {
    pub const BLANK: Self = Self {
        metaclass: null_mut(),
        superclass: null_mut(),
        name: null(),
        version: 0,
        is_metaclass: 0,
        instance_size: 0,
        ivars: null_mut(),
        methods: null_mut(),
        reserved: [0; 5],
        protocols: null_mut(),
        extensions: [0; 2],
        properties: null_mut(),
    };
}

#[repr(C)]
pub struct Method {
    pub imp: *const c_void,
    pub selector: Sel,
    pub types: *const c_char,
}

#[repr(C)]
pub struct MethodList<const N: usize> {
    pub next: ListAddress,
    pub count: i32,
    pub stride: usize,
    pub entries: [Method; N],
}

#[repr(C)]
pub struct Ivar {
    name: *const c_char,
    encoding: *const c_char,
    offset: *mut i32,
    size: u32,
    flags: u32,
}

impl Ivar {
    /// An ivar of type `T`. The runtime adds the superclass's size to `*offset`.
    pub const fn new<T>(name: &'static CStr, encoding: &'static CStr, offset: *mut i32) -> Self {
        const EXTENDED_ENCODING: u32 = 1 << 2;
        Self {
            name: name.as_ptr(),
            encoding: encoding.as_ptr(),
            offset,
            size: size_of::<T>() as u32,
            flags: align_of::<T>().ilog2() << 3 | EXTENDED_ENCODING,
        }
    }
}

#[repr(C)]
pub struct IvarList<const N: usize> {
    count: i32,
    stride: usize,
    entries: [Ivar; N],
}

impl<const N: usize> IvarList<N> {
    pub const fn new(entries: [Ivar; N]) -> Self {
        Self { count: N as i32, stride: size_of::<Ivar>(), entries }
    }
}

/// A method list, from pairs of a [`Message`](crate::selectors::Message) and a function.
macro_rules! methods {
    ($($selector:ident => $function:expr),* $(,)?) => {{
        use $crate::metadata::{Method, MethodList};
        use $crate::selectors::Message;
        const COUNT: usize = [$(Message::$selector),*].len();
        static mut LIST: MethodList<COUNT> = MethodList {
            next: std::ptr::null_mut(),
            count: COUNT as i32,
            stride: size_of::<Method>(),
            entries: [$(Method {
                imp: $function as *const _,
                selector: Message::$selector.sel(),
                types: Message::$selector.types(),
            }),*],
        };
        (&raw mut LIST).cast()
    }};
}

/// Defines a class and its metaclass. The braces hold further fields of its [`ClassRecord`].
///
/// `pub class` also exports the symbols by which each ABI names a class. A non-PIE program may copy
/// the record, so it is defined under one name, which we too reach through the dynamic linker.
macro_rules! class {
    (
        pub class $record:ident = $name:literal, class_methods: $class_methods:expr,
        { $($fields:tt)* }
    ) => {
        class! {
            #[unsafe(export_name = concat!("_OBJC_CLASS_", $name))]
            class $record = $name,
            #[unsafe(export_name = concat!("_OBJC_METACLASS_", $name))]
            class_methods: $class_methods,
            { $($fields)* }
        }

        const _: () = {
            #[unsafe(export_name = concat!("._OBJC_REF_CLASS_", $name))]
            static mut REFERENCE: *mut $crate::metadata::ClassRecord = &raw mut $record;

            /// The legacy ABIs import this only to make the linker keep the library.
            #[unsafe(export_name = concat!("__objc_class_name_", $name))]
            static MARKER: usize = 0;
        };

        $crate::alias::alias!(concat!("._OBJC_CLASS_", $name), concat!("_OBJC_CLASS_", $name));
        $crate::alias::alias!(concat!("OBJC_CLASS_$_", $name), concat!("_OBJC_CLASS_", $name));
        $crate::alias::alias!(concat!("OBJC_METACLASS_$_", $name), concat!("_OBJC_METACLASS_", $name));
    };
    (
        $(#[$export:meta])? class $record:ident = $name:literal,
        $(#[$export_metaclass:meta])? class_methods: $class_methods:expr,
        { $($fields:tt)* }
    ) => {
        $(#[$export])?
        pub static mut $record: $crate::metadata::ClassRecord = {
            use $crate::metadata::ClassRecord;
            const NAME: *const u8 = concat!($name, "\0").as_ptr();
            $(#[$export_metaclass])?
            static mut METACLASS: ClassRecord = ClassRecord {
                name: NAME,
                is_metaclass: 1,
                methods: $class_methods,
                ..ClassRecord::BLANK
            };
            ClassRecord {
                metaclass: &raw mut METACLASS,
                name: NAME,
                $($fields)*
                ..ClassRecord::BLANK
            }
        };
    };
}
