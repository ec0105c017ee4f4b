//! A C string as one pointer.

use std::ffi::{CStr, c_char};
use std::fmt;
use std::marker::PhantomData;
use std::ptr::NonNull;

/// A non-null `const char *`. `Option<Text>` has the ABI of the C type.
///
/// `Text<'static>` lives as long as the metadata that holds it.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'a>(NonNull<c_char>, PhantomData<&'a CStr>);

// SAFETY: like `&CStr`, it points to bytes that nobody changes.
unsafe impl Send for Text<'_> {}
// SAFETY: as for `Send`.
unsafe impl Sync for Text<'_> {}

impl<'a> Text<'a> {
    pub const fn new(text: &'a CStr) -> Self {
        Self(NonNull::new(text.as_ptr().cast_mut()).unwrap(), PhantomData)
    }

    /// # Safety
    /// `pointer` is null, or a C string that stays unchanged for `'a`.
    pub unsafe fn from_ptr(pointer: *const c_char) -> Option<Self> {
        NonNull::new(pointer.cast_mut()).map(|pointer| Self(pointer, PhantomData))
    }

    pub const fn as_ptr(self) -> *const c_char {
        self.0.as_ptr()
    }

    pub fn address(self) -> usize {
        self.0.addr().get()
    }

    #[inline]
    pub fn as_c_str(self) -> &'a CStr {
        // SAFETY: the type's invariant.
        unsafe { CStr::from_ptr(self.as_ptr()) }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        self.as_c_str().to_bytes()
    }

    #[inline]
    pub fn first_byte(self) -> u8 {
        // SAFETY: a C string has at least its terminator.
        unsafe { self.0.cast().read() }
    }

    /// The rest of the text, or the same if it is empty.
    #[inline]
    pub fn after_first_byte(self) -> Self {
        // SAFETY: the terminator follows any other byte.
        if self.first_byte() == 0 { self } else { Self(unsafe { self.0.add(1) }, PhantomData) }
    }
}

impl Text<'static> {
    /// A copy of `bytes` that is never freed.
    pub fn leak(bytes: &[u8]) -> Self {
        let copy = [bytes, &[0]].concat().leak();
        Self(NonNull::from(copy).cast(), PhantomData)
    }
}

impl<'b> PartialEq<Text<'b>> for Text<'_> {
    #[inline]
    fn eq(&self, other: &Text<'b>) -> bool {
        // SAFETY: both are C strings.
        self.0 == other.0 || unsafe { libc::strcmp(self.as_ptr(), other.as_ptr()) } == 0
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_c_str().to_string_lossy().fmt(formatter)
    }
}
