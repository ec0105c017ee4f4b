//! Stops a process in which the names of `packaging/startup/foundation-start.c` cannot do their job.

use super::own_function;
use crate::compat::foundation::HOW_TO_EXPORT;
use crate::model::Imp;
use crate::sys::fatal;
use crate::sys::image::{self, Image};
use std::ffi::CStr;

const OVERRIDES: [&CStr; 6] = [
    c"_Block_copy",
    c"_Block_release",
    c"_Block_object_assign",
    c"_Block_object_dispose",
    c"_NSConcreteStackBlock",
    c"NSDecrementExtraRefCountWasZero",
];

/// `address` is in an image that has the start-up object.
pub fn check(address: usize) {
    let Some(Image { path, is_executable, .. }) = Image::at(address) else { return };
    if is_executable {
        let is_hidden = |name: &&CStr| image::exported_with_prefix(address, name.to_bytes_with_nul()).is_empty();
        if let Some(name) = OVERRIDES.into_iter().find(is_hidden) {
            fatal!(
                "{path} does not export {}, so the Foundation uses its own: {HOW_TO_EXPORT}",
                name.to_string_lossy()
            );
        }
        return;
    }
    // SAFETY: the name is a C string.
    let first = Imp::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, c"_Block_copy".as_ptr()) });
    // A library that makes no block on the stack never needs one copied.
    if first.is_some() && first == own_function(c"_Block_copy") && image::refers_to(address, c"_NSConcreteStackBlock") {
        fatal!(
            "the Foundation comes before {path} in symbol lookups, and its _Block_copy cannot copy that library's \
             blocks: link the program with $(pkg-config --libs libobjc-foundation), or start it with objc-run"
        );
    }
}
