//! The data that every compiler format is read into, and queries on it.

pub mod attributes;
pub mod block;
pub mod class;
pub mod encoding;
pub mod events;
pub mod flags;
pub mod hooks;
pub mod ivar;
pub mod known;
pub mod list;
pub mod literals;
pub mod memo;
pub mod method;
pub mod object;
pub mod pool_owner;
pub mod property;
pub mod protocol;
pub mod record;
pub mod registry;
pub mod runtime;
pub mod selector;
pub mod shared_table;
pub mod word_layout;

pub use class::ClassRef;
pub use flags::{Counting, Flags};
pub use ivar::Ivar;
pub use list::List;
pub use method::{Imp, Method};
pub use object::{Id, Object};
pub use property::Property;
pub use protocol::Protocol;
pub use runtime::Runtime;
pub use selector::Sel;

/// Gives a class of the runtime's own, exported as `_OBJC_CLASS_name`, the symbols by which the
/// other compiler formats name it.
macro_rules! class_symbols {
    ($name:literal, $class:ident, $metaclass:ident) => {
        $crate::sys::alias::alias!(concat!("._OBJC_CLASS_", $name), "{}", sym $class);
        $crate::sys::alias::alias!(concat!("OBJC_CLASS_$_", $name), "{}", sym $class);
        $crate::sys::alias::alias!(concat!("OBJC_METACLASS_$_", $name), "{}", sym $metaclass);
        const _: () = {
            #[unsafe(export_name = concat!("._OBJC_REF_CLASS_", $name))]
            static REFERENCE: &$crate::model::class::OwnClass = &$class;
            #[unsafe(export_name = concat!("__objc_class_name_", $name))]
            static MARKER: usize = 0;
        };
    };
}

pub(crate) use class_symbols;
