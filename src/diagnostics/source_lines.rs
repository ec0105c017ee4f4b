//! Files and line numbers, from a library of their own: reading DWARF takes more code than the
//! whole runtime. Without that library, frames still have their function names.

use super::helpers;
use crate::model::hooks::Hook;
use crate::sys::Text;
use crate::sys::lock::{Mutex, Rank};
use objc_report::process::Line;
use std::ffi::{c_char, c_int, c_void};
use std::ptr::{NonNull, null_mut};

/// `crates/source-lines/src/lib.rs` has the contract.
type Visit = extern "C" fn(&mut Vec<Line>, function: Option<Text<'_>>, file: Text<'_>, line: u32);
static LOOK_UP: Hook<extern "C" fn(usize, Visit, &mut Vec<Line>)> = Hook::unset();

/// `__cxa_demangle`, if the program has a C++ library.
static DEMANGLE: Hook<unsafe extern "C" fn(Text<'_>, *mut c_char, *mut usize, *mut c_int) -> *mut c_char> =
    Hook::unset();

/// Keeps `fork` from copying the library, or the loader's list of images, in the middle of a look-up.
pub static IN_USE: Mutex<()> = Mutex::new(Rank::Leaf, ());

pub fn load() {
    let look_up = helpers::find(&["libobjc-rs/source-lines.so"], c"objc_source_lines");
    // SAFETY: the name is a C string, and the functions have these types. The program must not find
    // an error of ours in `dlerror`.
    unsafe {
        LOOK_UP.replace(std::mem::transmute::<Option<NonNull<c_void>>, Option<_>>(look_up));
        let demangle = libc::dlsym(libc::RTLD_DEFAULT, c"__cxa_demangle".as_ptr());
        DEMANGLE.replace(std::mem::transmute::<*mut c_void, Option<_>>(demangle));
        libc::dlerror();
    }
}

/// The line of the instruction at `address` in each function that was inlined there, innermost
/// first, and then in the function itself.
pub fn at(address: usize) -> Vec<Line> {
    extern "C" fn collect(lines: &mut Vec<Line>, function: Option<Text<'_>>, file: Text<'_>, number: u32) {
        lines.push(Line { function: function.map(demangled), file: file.to_string(), number: number as usize });
    }

    let mut lines = Vec::new();
    if let Some(look_up) = LOOK_UP.get() {
        let _in_use = IN_USE.lock();
        look_up(address, collect, &mut lines);
    }
    lines
}

pub fn demangled(symbol: Text<'_>) -> String {
    let Some(demangle) = DEMANGLE.get().filter(|_| symbol.bytes().starts_with(b"_Z")) else {
        return symbol.to_string();
    };
    // SAFETY: with no buffer it returns null or a string from `malloc`.
    unsafe {
        let plain = demangle(symbol, null_mut(), null_mut(), &mut 0);
        let name = Text::from_ptr(plain).unwrap_or(symbol).to_string();
        libc::free(plain.cast());
        name
    }
}
