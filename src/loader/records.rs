//! Shapes of metadata that more than one compiler format uses.

use super::reader::Reader;
use crate::model::protocol::{Contents, MethodDescription, RawProtocol};
use crate::model::{ClassRef, Imp, List, Method, Protocol};
use crate::sys::Text;
use std::ptr::NonNull;
use std::sync::atomic::Ordering::Relaxed;

pub type Name = Option<Text<'static>>;

/// The start of a list: a header of type `H`, which the entries follow.
#[repr(transparent)]
pub struct ListAt<H>(Option<NonNull<H>>);

/// # Safety
/// The header is followed by as many entries as it says.
pub unsafe trait Header {
    type Entry: 'static;

    fn count(&self) -> usize;

    fn stride(&self) -> usize {
        size_of::<Self::Entry>()
    }
}

impl<H: Header> ListAt<H> {
    pub fn entries(&self) -> List<H::Entry> {
        self.0.map_or_else(List::default, |header| {
            // SAFETY: the compiler put a header here, and `Header` promises the entries.
            unsafe {
                let start = header.byte_add(size_of::<H>().next_multiple_of(align_of::<H::Entry>()));
                List::new(start.cast(), header.as_ref().stride(), header.as_ref().count())
            }
        })
    }
}

/// Declares a list's header. Compilers never chain lists, so a `_next` field is not followed.
macro_rules! list_header {
    ($name:ident$(<$parameter:ident>)? of $entry:ty { $($field:ident: $type:ty),* } $($stride:ident)?) => {
        #[repr(C)]
        pub struct $name$(<$parameter>)? {
            $($field: $type,)*
            _entries: std::marker::PhantomData<$entry>,
        }

        // SAFETY: that is how compilers lay this list out.
        unsafe impl$(<$parameter: 'static>)? $crate::loader::records::Header for $name$(<$parameter>)? {
            type Entry = $entry;

            fn count(&self) -> usize {
                self.count as usize
            }

            $(fn stride(&self) -> usize {
                self.$stride as usize
            })?
        }
    };
}

pub(super) use list_header;

list_header!(GnuProtocols<P> of Option<NonNull<P>> { _next: usize, count: usize });

/// The bounds of a section of `T`s.
#[repr(C)]
pub struct Section<T> {
    start: Option<NonNull<T>>,
    stop: *const T,
}

impl<T: 'static> Section<T> {
    pub fn entries(&self) -> List<T> {
        self.start.map_or_else(List::default, |start| {
            let len = self.stop.addr().saturating_sub(start.addr().get()) / size_of::<T>();
            // SAFETY: the linker put the section's entries between its bounds.
            unsafe { List::new(start, size_of::<T>(), len) }
        })
    }
}

/// A method in every format but gnustep-2.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct NamedMethod {
    pub name: Text<'static>,
    pub types: Name,
    imp: Option<Imp>,
}

/// Turns each entry into a [`Method`] where it stands.
///
/// # Safety
/// The list is writable, and nothing reads it in its old form again.
pub unsafe fn rewrite_methods<T: Copy + 'static>(list: List<T>, mut convert: impl FnMut(T) -> Method) -> List<Method> {
    const { assert!(size_of::<T>() == size_of::<Method>()) };
    // SAFETY: the caller's promise.
    unsafe {
        list.pointers().for_each(|entry| entry.cast().write(convert(entry.read())));
        List::new(list.start().cast(), list.stride(), list.len())
    }
}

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
            let imp =
                method.imp.unwrap_or_else(|| crate::dispatch::cpu::forwarder(crate::dispatch::ReturnKind::Registers));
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
                let contents = compiled.as_ref().contents(self);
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

/// The name of a class of any format, registered or not.
pub fn name_of(class: ClassRef) -> Name {
    super::apple::name_before_loading(class).or_else(|| {
        // SAFETY: the other formats, and registered classes, have their name here.
        unsafe { Text::from_ptr(class.raw().name.load(Relaxed)) }
    })
}
