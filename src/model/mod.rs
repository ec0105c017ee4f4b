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
