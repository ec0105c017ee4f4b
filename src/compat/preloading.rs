//! Gives back a function that preloading this library took from one of the program's own.
//!
//! A library that is linked before GCC's runtime can replace one of its functions. Debian's Foundation
//! does so with `objc_enumerationMutation`, and `clang-fixtures/foundation/debian-mutation.sh` pins that.

use super::dialect::{GCC_SONAME, OWN_SONAME};
use crate::model::Imp;
use crate::sys::image;
use std::ffi::CStr;

/// The function that a program built for GCC's runtime would be calling, unless that is GCC's own.
/// Takes the dynamic loader's lock.
pub fn displaced(name: &CStr) -> Option<Imp> {
    let is_preloaded = image::is_loaded(GCC_SONAME) && !image::is_needed(OWN_SONAME);
    if !is_preloaded {
        return None;
    }
    // SAFETY: the name is a C string.
    let next = Imp::new(unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) });
    next.filter(|next| !image::has_soname(next.as_ptr().addr(), GCC_SONAME))
}
