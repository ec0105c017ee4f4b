//! Shapes of metadata that more than one compiler format uses.

use crate::model::{Imp, List, Method};
use crate::sys::Text;
use std::ptr::NonNull;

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
    pub imp: Option<Imp>,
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
