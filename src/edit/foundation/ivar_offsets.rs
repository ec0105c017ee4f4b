//! ARC code finds an ivar through a variable that the ivar's class defines. A class that gcc compiled
//! does not, and each image that uses the ivar is left with a weak definition of zero.

use crate::model::{Runtime, registry};
use crate::sys::{Text, image};
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// Fills the variables of the image at `address`, and those that come before them in symbol lookups.
pub fn fill(address: usize) {
    const PREFIX: &[u8] = b"__objc_ivar_offset_value_";
    for (symbol, own) in image::exported_with_prefix(address, PREFIX) {
        let Some(offset) = offset_of(&symbol.as_bytes_with_nul()[PREFIX.len()..]) else { continue };
        // SAFETY: the name is a C string, and such a variable is a writable `int`. ORDERING: no code
        // that needs this value has run yet.
        unsafe {
            let first = libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()).cast_const().cast::<AtomicI32>();
            let variables = [ptr::with_exposed_provenance::<AtomicI32>(own).as_ref(), first.as_ref()];
            variables.into_iter().flatten().for_each(|variable| variable.store(offset, Relaxed));
        }
    }
}

/// Takes `Class.ivar` and a null.
fn offset_of(path: &[u8]) -> Option<i32> {
    let (class, ivar) = path.split_at(path.iter().position(|&byte| byte == b'.')?);
    let class = registry::class_named(&CString::new(class).ok()?)?;
    let ivar = class.find_ivar(&Runtime::lock(), Text::new(CStr::from_bytes_with_nul(&ivar[1..]).ok()?))?;
    ivar.offset().try_into().ok()
}
