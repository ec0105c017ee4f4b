//! Reads the methods and protocols that several formats describe alike.

use super::reader::Reader;
use super::records::{Name, NamedMethod, rewrite_methods};
use crate::dispatch::{ReturnKind, cpu};
use crate::model::protocol::{Contents, MethodDescription, RawProtocol};
use crate::model::{List, Method, Protocol};
use crate::sys::Text;
use std::ptr::NonNull;

/// A protocol as one format lays it out. It begins like a [`RawProtocol`].
pub trait CompiledProtocol: Sized + 'static {
    fn contents(&self, reader: &mut Reader) -> Contents;
}

impl Reader {
    pub fn describe_method(&mut self, name: Text<'static>, types: Name) -> MethodDescription {
        let name = self.selectors.intern(name);
        types.into_iter().for_each(|types| self.selectors.note_types(name, types));
        MethodDescription { name, types, extended_types: None }
    }

    /// Takes each list once.
    pub fn named_methods(&mut self, list: List<NamedMethod>) -> List<Method> {
        let convert = |method: NamedMethod| {
            let imp = method.imp.unwrap_or_else(|| cpu::forwarder(ReturnKind::Registers));
            Method::new(self.describe_method(method.name, method.types).name, imp, method.types)
        };
        // SAFETY: compilers make method lists writable, and each has one owner, which is read once.
        unsafe { rewrite_methods(list, convert) }
    }

    /// Makes a compiler's copy of a protocol an object, and returns the copy that queries give.
    /// None for a placeholder.
    pub fn protocol<P: CompiledProtocol>(&mut self, compiled: NonNull<P>) -> Option<Protocol> {
        let raw = compiled.cast::<RawProtocol>();
        // SAFETY: the compiler put a protocol here, in an image that stays mapped. It is read as a
        // `P` only before it is adopted.
        let copy = unsafe {
            raw.as_ref().name?;
            Protocol::already_adopted(raw).unwrap_or_else(|| {
                let contents = Contents { dialect: self.dialect, ..compiled.as_ref().contents(self) };
                Protocol::adopt(&mut self.runtime, raw, contents)
            })
        };
        Some(copy.canonical())
    }

    pub fn protocols<P: CompiledProtocol>(&mut self, list: List<Option<NonNull<P>>>) -> Vec<Protocol> {
        let mut protocols = Vec::with_capacity(list.len());
        protocols.extend(list.iter().filter_map(|&compiled| self.protocol(compiled?)));
        protocols
    }

    /// Points each reference at the copy that queries give, so that protocols compare with `==`.
    pub fn redirect_protocols<P: CompiledProtocol>(&mut self, references: List<Option<NonNull<P>>>) {
        for reference in references.pointers() {
            // SAFETY: references are writable, and no code of their image has run yet.
            unsafe {
                if let Some(protocol) = reference.read().and_then(|compiled| self.protocol(compiled)) {
                    reference.cast().write(protocol);
                }
            }
        }
    }
}
