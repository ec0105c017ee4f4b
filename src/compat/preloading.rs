//! Gives back a function that preloading this library took from one of the program's own.
//!
//! A library that is linked before GCC's runtime can replace one of its functions. Debian's Foundation
//! does so with `objc_enumerationMutation`, and `clang-fixtures/foundation/debian-mutation.sh` pins that.

use super::dialect::{GCC_SONAME, OWN_SONAME};
use crate::model::Imp;
use crate::sys::image::{self, Image};
use std::ffi::{CStr, CString};
use std::ptr;

/// The definition in a library that is linked before the runtime, but was loaded after it.
pub fn displaced(name: &CStr) -> Option<Imp> {
    let needed = image::needed_names();
    let is_runtime = |library: &CString| [GCC_SONAME, OWN_SONAME, c"libobjfwrt.so.1"].contains(&library.as_c_str());
    let earlier = &needed[..needed.iter().position(is_runtime)?];
    let (mut is_past_runtime, mut overtaken) = (false, Vec::new());
    Image::find_map(|image| {
        let is_named = |path: &CString| path.to_bytes().rsplit(|&byte| byte == b'/').next() == Some(image.file_name());
        if is_past_runtime && earlier.iter().any(is_named) {
            overtaken.push(image.span.start);
        }
        is_past_runtime |= image.contains(OWN_SONAME.as_ptr().addr());
        None::<()>
    });
    let definition = |start| image::exported_with_prefix(start, name.to_bytes_with_nul()).pop();
    Imp::new(ptr::with_exposed_provenance(overtaken.into_iter().find_map(definition)?.1))
}
