//! ARC code finds an ivar through a variable that the ivar's class defines. A class that gcc compiled
//! does not, and each image that uses the ivar is left with a weak definition of zero.

use crate::model::runtime::Guarded;
use crate::model::{ClassRef, Runtime, registry};
use crate::sys::Text;
use crate::sys::image::{self, Image};
use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

struct Variables {
    ivar: CString,
    /// The image's own, and the one that comes first in symbol lookups.
    places: [Option<&'static AtomicI32>; 2],
}

/// By the name of a class that has not loaded yet, such as one in the same image.
static WAITING: Guarded<BTreeMap<Vec<u8>, Vec<Variables>>> = Guarded::new(BTreeMap::new());

/// Fills the variables of the image at `address`, each as soon as its class has loaded.
pub fn fill(address: usize) {
    const PREFIX: &[u8] = b"__objc_ivar_offset_value_";
    for (symbol, own) in image::exported_with_prefix(address, PREFIX) {
        let Some((name, ivar)) = split(&symbol.as_bytes_with_nul()[PREFIX.len()..]) else { continue };
        Image::pin(address);
        // SAFETY: the name is a C string, and such a variable is a writable `int`. Its image stays
        // mapped: this one is pinned, and `dlsym` makes the runtime depend on the other.
        let places = unsafe {
            let first = libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr()).cast_const().cast::<AtomicI32>();
            [ptr::with_exposed_provenance::<AtomicI32>(own).as_ref(), first.as_ref()]
        };
        let (variables, runtime) = (Variables { ivar, places }, &mut Runtime::lock());
        match registry::holder_of(runtime, Text::new(&name)).filter(|class| class.is_registered()) {
            Some(class) => _ = variables.fill(runtime, class),
            None => WAITING.get_mut(runtime).entry(name.into_bytes()).or_default().push(variables),
        }
    }
}

/// Called when a compiled class has its ivars, and before any `+load` can use them.
pub fn note_class(runtime: &mut Runtime, class: ClassRef) {
    let waiting = WAITING.get_mut(runtime).remove(class.name().bytes());
    waiting.into_iter().flatten().for_each(|variables| _ = variables.fill(runtime, class));
}

/// Takes `Class.ivar` and a null.
fn split(path: &[u8]) -> Option<(CString, CString)> {
    let (class, ivar) = path.split_at(path.iter().position(|&byte| byte == b'.')?);
    Some((CString::new(class).ok()?, CStr::from_bytes_with_nul(&ivar[1..]).ok()?.to_owned()))
}

impl Variables {
    fn fill(self, runtime: &Runtime, class: ClassRef) -> Option<()> {
        let offset = class.find_ivar(runtime, Text::new(&self.ivar))?.offset().try_into().ok()?;
        // ORDERING: no code that needs this value has run yet.
        self.places.into_iter().flatten().for_each(|place| place.store(offset, Relaxed));
        Some(())
    }
}
