//! The symbols by which each ABI names a class and an ivar, for the classes that the runtime defines.
//! `c-tests/class-symbols.c` pins them.

/// Gives a class that is exported as `_OBJC_CLASS_name` its other names.
macro_rules! class_symbols {
    ($name:literal, $class:ident, $metaclass:ident) => {
        $crate::arch::alias::alias!(concat!("._OBJC_CLASS_", $name), "{}", sym $class);
        $crate::arch::alias::alias!(concat!("OBJC_CLASS_$_", $name), "{}", sym $class);
        $crate::arch::alias::alias!(concat!("OBJC_METACLASS_$_", $name), "{}", sym $metaclass);
        const _: () = {
            #[unsafe(export_name = concat!("._OBJC_REF_CLASS_", $name))]
            static REFERENCE: &$crate::model::class::OwnClass = &$class;
            #[unsafe(export_name = concat!("__objc_class_name_", $name))]
            static MARKER: usize = 0;
        };
    };
}

/// Exports an ivar's offset for gnustep-2, for the legacy non-fragile ABIs, and for Apple's.
macro_rules! ivar_symbols {
    ($name:literal, $types:literal, $offset:expr) => {
        $crate::arch::alias::exported_i32!(concat!("__objc_ivar_offset_", $name, ".", $types), $offset);
        const _: () = {
            #[unsafe(export_name = concat!("__objc_ivar_offset_", $name))]
            static LEGACY: &i32 = &($offset as i32);
            #[unsafe(export_name = concat!("OBJC_IVAR_$_", $name))]
            static APPLE: usize = $offset;
        };
    };
}

pub(crate) use {class_symbols, ivar_symbols};
